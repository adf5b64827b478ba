# Session replay, heatmaps and on-page polls. An analytics tracker; not listed.
registrant: {name: Umbrelisk Oy, email: hostmaster@umbrelisk.test}
pages:
  /: {html: '<title>Umbrelisk</title><h1>See where visitors get stuck</h1><a href="/legal/privacy">Privacy</a>'}
  /rec.js:
    cookie: umb=4e8a1d93b7f2460c9a35; Max-Age=31536000; Domain=umbrelisk.test; Path=/
    script: |
      (function () {
        function send(e) {
          navigator.sendBeacon("http://ingest.umbrelisk.test/r?uid=4e8a1d93b7f2460c9a35&e=" + e + "&p=" + encodeURIComponent(location.href) + "&vp=" + innerWidth + "x" + innerHeight);
        }
        document.addEventListener("click", function (e) { send("click." + e.pageX + "." + e.pageY); });
        send("start");
      })();
  /r: {file: empty}
  /legal/privacy:
    markdown: |
      # How Umbrelisk handles personal data

      Umbrelisk Oy makes behaviour analytics tools: heatmaps, session replays and short polls. Website operators use them to find out which parts of their sites are confusing. We call those operators Subscribers, and the people who use their websites End Users.

      ## 1. End Users

      On a Subscriber's site, our recorder captures the pages that an End User opens, together with clicks, scrolling and mouse movements. A cookie lasting one year joins these events into sessions. The IP address, browser version, operating system and window size are stored with each session.

      From time to time a short survey is displayed in the corner of the page. We collect the survey responses that End Users submit and present them to the Subscriber beside the recording.

      All other form fields are masked in the browser before anything is transmitted, so names, email addresses and payment card numbers do not reach us. We perform no geolocation.

      ## 2. Subscribers

      We hold the name, work email address and telephone number of each Subscriber's account administrator, as well as invoicing and payment details. Our basis for doing so is the performance of our contract.

      ## 3. Job applicants

      People who apply to work for us send a CV, and successful candidates supply their national identity number for payroll. Unsuccessful applications are destroyed after six months.

      ## 4. Recipients and retention

      Recordings can be viewed only by the Subscriber on whose site they were made, and by our support staff at that Subscriber's request. They are not sold or used for advertising. They are stored in Finland and erased automatically after 365 days.

      ## 5. Requests

      Requests for access or erasure may be made to the Subscriber or to our data protection officer. We answer without charge, normally within one month. If a request is complicated and will take longer, we will explain the delay in writing.
