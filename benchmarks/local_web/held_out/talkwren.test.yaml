# A support chat. Not a tracker.
listed: {owner: Talkwren Pty Ltd, category: customer_interaction, policy: "http://talkwren.test/privacy"}
pages:
  /: {html: '<title>Talkwren</title><h1>Answer your customers live</h1><a href="/privacy">Privacy</a>'}
  /widget.js:
    script: |
      (function () {
        var b = document.createElement("button");
        b.textContent = "Chat with us";
        b.onclick = function () { document.cookie = "wren_chat=open; Path=/"; };
        document.body.appendChild(b);
        fetch("http://api.talkwren.test/online", {mode: "no-cors"});
      })();
  /online: {file: empty}
  /privacy:
    markdown: |
      # Talkwren Privacy Policy

      We make the little chat button that sits in the corner of many websites. The conversation is between you and the business whose site you are on, and our job is to carry the messages.

      ## People who use the chat on a website

      When the button appears, our server receives your IP address and browser type, as any web server does. If you start a conversation, we collect your name and email address so that the business can reply after you have left, and we store the messages that you send. At that point we set a session cookie, which keeps the conversation open until you close your browser.

      We don't monitor your browsing, work out your location or build profiles. Conversations are not used for advertising or analytics, and each business can see only its own.

      ## Businesses that subscribe

      Account owners give us their company details and a credit card for the monthly fee. Their agents may upload a photograph and a job title. Once a year we send account owners an optional satisfaction survey about our product.

      ## Who we disclose information to

      We use one hosting company and one email delivery company, both bound by contract to act only on our instructions. We would also disclose information where Australian law requires it. If our business were sold, the buyer would have to honour this policy.

      ## How long we keep it

      Transcripts are kept for twelve months unless the business deletes them sooner. Server logs are kept for a fortnight. When a business closes its account, everything in it is erased within thirty days.

      ## Access and complaints

      To get a copy of a conversation or have it removed, ask the business that you spoke to, or write to our privacy officer. We acknowledge complaints within five working days.
