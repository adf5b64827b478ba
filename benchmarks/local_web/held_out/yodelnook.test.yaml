# A support chat widget. Not a tracker.
listed: {owner: Yodelnook Oy, category: customer_interaction}
pages:
  /: {html: '<title>Yodelnook</title><h1>Live chat for small teams</h1><a href="/privacy">Privacy</a>'}
  /widget.js:
    script: |
      (function () {
        var f = document.createElement("iframe");
        f.src = "http://chat.yodelnook.test/box"; f.width = 280; f.height = 120;
        document.body.appendChild(f);
      })();
  /box: {html: '<p>Hello! How can we help?</p><input placeholder="Your message"><button>Send</button>', cookie: 'yn_open=0; Path=/'}
  /privacy:
    markdown: |
      # Yodelnook and your privacy

      Yodelnook is the little chat box in the corner of some websites. We are a company of eleven people in Tampere, and
      we carry messages between you and the business that you want to talk to.

      ## What do you collect when I am on a site with the chat box?

      We set one session cookie, which remembers whether the box is open or closed. We collect your browser type and
      operating system so that the box displays properly and the person helping you can give the right instructions. If
      you start a conversation, we ask for your name and email address so that a reply can reach you after you leave,
      and we store the messages.

      ## Do you follow me around?

      No. The box doesn't log the pages you visit, and we provide neither analytics nor advertising. We don't keep IP
      addresses or look up where you are.

      ## Who reads my messages?

      The staff of the business that you wrote to. Our own people can open a conversation only when that business asks
      us to fix a fault, and every such occasion is logged. We don't use conversations to train software, and we don't
      sell them.

      ## What if I am a Yodelnook customer?

      Then we also have your agent profile, including the photo and greeting you chose, and your company's payment
      details. We need those to run your inbox and to bill you each month.

      ## How long do you keep things?

      Conversations are removed after twelve months unless the business deletes them earlier. Backups roll over thirty
      days later. Everything is stored in Finland.

      ## How do I get something deleted?

      Ask the business, which can do it with one button. If they don't answer, write to us and we will chase them. You
      can also contact the Finnish Data Protection Ombudsman.
