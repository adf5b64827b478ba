# A support chat widget. It does not observe visitors for advertising or analytics, so it is not a tracker.
listed: {owner: Helpmoth Oy, category: customer_interaction, policy: "http://helpmoth.test/about/your-data"}
pages:
  /:
    html: |
      <title>Helpmoth</title><h1>Live chat for small teams</h1><a href="/about/your-data">Privacy policy</a>
  /widget.js:
    script: |
      (function () {
        var f = document.createElement("iframe");
        f.title = "Chat with us";
        f.src = "http://chat.helpmoth.test/launcher";
        document.body.appendChild(f);
      })();
  /launcher:
    html: |
      <button>Need a hand?</button>
      <form hidden><input name="name" placeholder="Name"><input name="email" placeholder="Email"><textarea></textarea></form>
  /about/your-data:
    markdown: |
      # Helpmoth privacy policy

      Helpmoth makes the little chat button that you may have seen in the corner of someone else's website. Here is
      what happens to your data when you meet it.

      ## I'm a visitor on a site with Helpmoth chat. What do you get?

      When the button loads, our servers receive your IP address and browser type, which we need in order to show it
      properly and to block spam. If you start a conversation, we collect your name and email address, so that the team
      can answer even after you have gone, and we store the messages that you send. At that point we also set a cookie
      that keeps the conversation open if you reload the page.

      ## Do you watch what I do on the site?

      No. We don't record the pages you visit or what you click, we don't look up your location, and we offer no
      analytics or advertising products of any kind.

      ## Who can read my conversation?

      The support team of the site that you wrote to. Our own engineers can open a conversation only to fix a fault, and
      each time they do, it is logged. We pass your email address to a mail delivery company when a reply has to be sent
      to your inbox. We keep the addresses of known spammers on a blocklist that protects all our customers.

      ## How long do you keep it?

      Conversations are erased eighteen months after the last message, or sooner if the site tells us to. Server logs
      last for two weeks. All of it stays in Finland.

      ## I'm a support agent with a Helpmoth login. What about me?

      For agents we hold a username, a profile picture and notification preferences. The owner of the workspace also
      gives us a company card for the subscription.

      ## How do I get something deleted?

      Ask the site that you chatted with, or ask us and we will pass the request on within three working days.
