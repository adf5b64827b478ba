pages:
  /:
    html: |
      <title>Xylobench</title><h1>Hand planes, chisels and saws</h1><a href="/help/privacy">Privacy policy</a>
      <script src="http://cdn.vistraplay.test/rec.js"></script><script src="http://js.vaultmere-pay.test/checkout.js"></script>
      <script src="http://app.yodelnook.test/widget.js"></script>
  /help/privacy:
    markdown: |
      # Xylobench privacy policy

      This policy describes how Xylobench Tools Pty Ltd handles personal information when you visit our online store or
      buy from it. We follow the Australian Privacy Principles.

      ## Information you give us

      - Your name, delivery and billing address, email address and phone number
      - Your card details, which you enter in our payment provider's form
      - Anything you tell us in a chat, a review or a warranty claim

      ## Information gathered as you browse

      - Your IP address
      - Your type of device, browser and window size
      - The pages you look at, and how you click and scroll through them
      - Identifiers held in cookies

      ## What it is for

      We use this information to send your tools, answer your questions, honour our lifetime guarantee, screen orders
      for fraud and work out which parts of the store confuse people.

      ## Who we share it with

      We never sell or rent your personal information, and we don't give it to advertisers. We do share it with
      companies that perform services for us. These are our couriers, our payment provider, the supplier of our live
      chat, and an analytics company that records browsing sessions so that we can improve the store. Each may use the
      information only to provide its service. Some of them are based in Europe or North America.

      We may also release information if required by law, or to a purchaser of the business.

      ## Marketing

      We send a catalogue by email four times a year to customers who have asked for it. Every issue has an unsubscribe
      link at the bottom.

      ## Access and complaints

      You can ask to see or correct your information at no charge. If you believe we have mishandled it, write to our
      Privacy Officer, who will respond within thirty days. You may then refer the matter to the Office of the Australian
      Information Commissioner.
planted: []
