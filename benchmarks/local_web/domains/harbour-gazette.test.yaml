# Its banner holds back the ad network but not the counter, and it hands a known reader's hashed address to the network.
is_site: true
pages:
  /:
    html: |
      <title>The Harbour Gazette</title><h1>Ferry timetable to change in May</h1>
      <script src="http://tallyho.test/t.js"></script>
      <footer><a href="/privacy">Privacy policy</a></footer>
      <div id="banner" hidden style="position: fixed; bottom: 1em; left: 1em; width: 24em; padding: 1em;
          border: 1px solid #999; background: #fffdf5; font: 15px sans-serif">
        <b>May we use cookies?</b><p>They help us count our readers and pay for the paper with advertising.</p>
        <button onclick="choose('yes')">Accept all</button> <button onclick="choose('no')">Reject all</button>
      </div>
      <script>
        function choose(answer) { localStorage.consent = answer; apply(); }
        function apply() {
          banner.hidden = Boolean(localStorage.consent);
          if (localStorage.consent !== "yes") return;
          document.head.append(Object.assign(document.createElement("script"), { src: "http://cdn.adnimbus.test/tag.js" }));
          new Image().src = "http://px.adnimbus.test/i.gif?em=" + "5d41402abc4b2a76".repeat(4);
        }
        apply();
      </script>
  /privacy:
    markdown: |
      # Privacy policy

      This policy explains how The Harbour Gazette handles your personal information.

      ## What we collect

      When you subscribe, we collect your name and email address. When you read the paper online, we collect your IP
      address, your browser type and the pages that you visit. We use cookies to keep you signed in.

      ## Who gets it

      We share your browsing activity with analytics providers, who use cookies to count our readers. We do not sell your
      personal information. We never share your email address with anyone.

      ## Your rights

      You may ask us for a copy of your data, or to delete it. We delete our server's logs after 30 days.
