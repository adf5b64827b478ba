# Session replay and heatmaps. Not listed.
pages:
  /: {html: '<title>Vistraplay</title><h1>See your site as your visitors do</h1><a href="/privacy-policy">Privacy</a>'}
  /rec.js:
    cookie: vp=51d8e0b7f2a94c36ae70; Max-Age=31536000; Domain=vistraplay.test; Path=/
    script: |
      (function () {
        function send(kind) {
          navigator.sendBeacon("http://ingest.vistraplay.test/events?sid=51d8e0b7f2a94c36ae70&e=" + kind + "&u=" +
            encodeURIComponent(location.href) + "&vp=" + innerWidth + "x" + innerHeight);
        }
        send("start");
        document.addEventListener("click", function () { send("click"); });
      })();
  /events: {file: empty}
  /privacy-policy:
    markdown: |
      # Privacy at Vistraplay

      We make heatmaps and session replays. Web teams use these analytics to find the buttons nobody notices and the
      pages where people give up. Here is what that means for you.

      ## You were browsing a site that has Vistraplay installed

      We record how you use that site: the pages you open, where you click, how far you scroll and how your pointer
      moves. So that the replay looks right, we capture your browser version, device model and window size. Your IP
      address is stored with the recording, and we place a cookie that lets us join several visits together.

      Anything you type into a form is masked before it leaves your browser. That means we never get your name, your
      email address or your card number. We don't try to find out where you are, either.

      Recordings can be watched only by the team that runs the site, and by our engineers if that team asks for help.
      They are deleted automatically after ninety days. We are paid by subscription and have no advertising business.

      ## You are one of our subscribers

      We keep your name, work email, job title and billing information for as long as you have a workspace with us. If
      you sign in through a social network, it sends us your public profile. Once a year we send out a satisfaction
      survey, which you are free to ignore.

      ## Security

      Data is encrypted on its way to us and while we store it. Staff access is logged and reviewed each quarter, and an
      outside firm tests our systems annually. If something goes wrong, we will tell the affected subscribers without
      delay.

      ## Your choices

      You can switch off recording on our opt-out page, or ask the site you visited to delete your sessions. When we
      change this page, we keep the earlier versions in our archive.
