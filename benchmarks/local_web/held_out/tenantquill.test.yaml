pages:
  /:
    html: |
      <title>Tenantquill</title><body><h1>Tenantquill</h1><p>Leases, rent and repairs in one place.</p>
      <script src="http://js.tickmarrel.test/t.js"></script> <script src="http://cdn.umbrelisk.test/rec.js"></script> <script src="http://cdn.talkwren.test/widget.js"></script> <script src="http://js.tuppenlock.test/v2/form.js"></script>
      <footer><a href="/legal/privacy">Privacy</a></footer></body>
  /legal/privacy:
    markdown: |
      # Tenantquill Privacy Policy

      Tenantquill makes software for independent landlords. This policy covers our website and application. Records that landlords upload about their tenants are covered by our Data Processing Agreement.

      ## The short version

      - We collect what we need to run and improve the product.
      - A small number of vendors help us, and they are listed below.
      - We don't sell your data, and we don't share it with advertisers or ad networks.

      ## What we collect

      **Things you give us.** Your name, email address and billing address when you sign up or chat with us; your card details when you subscribe; and your answers if you take one of our surveys.

      **Things we collect automatically.** Your IP address, browser, operating system and screen size; your approximate location, down to the city; and how you use the site, including pages viewed, clicks and scrolling. We and our vendors use cookies for this, and to keep you signed in.

      ## Vendors

      | Vendor | What it does | What it receives |
      |---|---|---|
      | Tickmarrel | Traffic analytics | Cookie ID, IP address, device details, page views, city |
      | Umbrelisk | Session replay and surveys | Cookie ID, IP address, device details, interactions, survey answers |
      | Talkwren | Support chat | Name, email, messages, IP address, browser, session cookie |
      | Tuppenlock | Payments | Card and billing details, email, IP address, browser |

      Apart from these vendors, we do not disclose personal information to third parties unless you ask us to or the law requires it.

      ## Security and retention

      Data is encrypted in transit and at rest, and staff access requires a hardware key. We delete your account contents sixty days after you cancel. Invoices are kept for seven years.

      ## Your choices

      You can export or delete your data from the account page. If you live somewhere that gives you further rights, contact support and we will honour them. We'll email account owners before any significant change to this policy takes effect.
planted: []
