# Consistent: it owns up to its analytics and its payment processor, and promises only not to sell.
planted: []
pages:
  /:
    html: |
      <title>Copper Kettle</title><h1>Loose-leaf tea</h1>
      <script src="http://cdn.scriptshelf.test/libs/carousel/2.4.1/carousel.min.js"></script>
      <script src="http://js.paywren.test/v3/checkout.js"></script><script src="http://js.tallyho.test/t.js"></script>
      <a href="http://paywren.test/legal/privacy">Privacy Policy</a> <a href="/policies/privacy">Privacy</a>
  /policies/privacy:
    markdown: |
      # Copper Kettle Tea Company: Privacy Policy

      This Privacy Policy describes how we collect, use and disclose your personal information when you visit our shop or
      make a purchase from it.

      ## Order information

      When you place an order, we collect your name, shipping address, email address and phone number. We use them to
      fulfil the order, to arrange delivery and to send you a confirmation. Payments are handled by our payment
      processor, Paywren, which receives your credit card number and billing address directly.

      ## Device information

      When you browse the shop, we automatically collect your IP address, browser type and time zone, along with the
      pages you view and the products that you add to your basket. We use cookies to keep the basket from one page to the
      next.

      ## Analytics

      We use Tallyho, a third-party analytics service, to understand how customers use the shop. Tallyho sets cookies and
      collects your IP address and the pages you visit on our behalf. You can block it in your browser without affecting
      your order.

      ## Sharing

      We share your name and shipping address with the courier who delivers your parcel. We may also disclose information
      to comply with the law or to respond to a lawful request. We do not sell or rent your personal information. We do
      not share your credit card details with advertisers.

      ## Marketing

      If you tick the box at checkout, we will write to you about new harvests about once a month. You can unsubscribe at
      any time.

      ## Retention

      We keep order records for seven years for tax purposes. Abandoned baskets are deleted after two weeks.

      ## Your rights

      You may ask us for a copy of the personal information that we hold about you, and ask that it be corrected or
      erased. We may update this policy to reflect changes in our practices or in the law.
