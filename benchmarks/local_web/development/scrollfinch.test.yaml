# Session replay and on-page polls. Not listed.
pages:
  /:
    html: |
      <title>Scrollfinch</title><h1>See your site through their eyes</h1>
      <footer><a href="/legal/terms">Terms</a> <a href="/legal/privacy">Privacy Policy</a></footer>
  /recorder.js:
    cookie: sf_visitor=b81c5f0e92d7463aa4e3; Max-Age=31536000; Domain=scrollfinch.test; Path=/
    script: |
      (function () {
        function send(kind, detail) {
          fetch("http://ingest.scrollfinch.test/v2/events?vid=b81c5f0e92d7463aa4e3", {
            method: "POST", mode: "no-cors", credentials: "include",
            body: JSON.stringify({kind: kind, href: location.href, w: innerWidth, h: innerHeight, detail: detail})
          });
        }
        send("start", document.title);
        addEventListener("click", function (e) { send("click", [e.pageX, e.pageY]); });
      })();
  /v2/events: {file: empty}
  /legal/privacy:
    markdown: |
      # Privacy Policy

      Scrollfinch, Inc. provides session replay, heatmaps and feedback polls (the "Service") to businesses that want to
      understand how their websites are used ("Customers"). A person who browses a Customer's website is a "Visitor".

      ## Visitor Data

      **Recordings.** The Service captures Visitors' clicks, scrolling, mouse movements and the sequence of pages viewed,
      and reassembles them so that the Customer can watch the visit afterward.

      **Technical details.** Alongside each recording we log the Visitor's IP address, device type, browser and screen
      resolution. We determine the city and country in which the Visitor is located, so that Customers can filter
      recordings by region.

      **Cookies.** We use a persistent cookie to associate several visits with the same Visitor.

      **Polls.** Where a Customer displays one of our surveys, we collect the Visitor's survey responses.

      **What is masked.** Text typed into a Customer's own forms is blanked out before it leaves the browser. As a result
      we do not collect Visitors' passwords, card numbers or contact details.

      ## Use and Disclosure of Visitor Data

      Visitor Data is used to provide analytics to the Customer on whose website it was gathered, to troubleshoot the
      Service, and to compile industry benchmarks that identify nobody. It is accessible to that Customer and to our
      cloud infrastructure vendor. We do not use it to target advertisements. In the event of a merger it may be
      transferred to the surviving company, subject to this Policy.

      ## Customer Account Data

      Employees of our Customers register with a name and business email address, and may upload a profile photo or sign
      in through a social network account. This paragraph does not apply to Visitors.

      ## Retention

      Recordings expire after ninety days unless the Customer has saved them, and in any case after one year.

      ## Opt-Out

      A Visitor may disable recording across all Customer websites from our opt-out page. Requests for access or deletion
      will be forwarded to the relevant Customer, and we will help that Customer to fulfill them.
