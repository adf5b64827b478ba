# A US retailer. It owns up to advertising trackers, but makes a promise about location.
planted:
  - party: brindlewave.test
    contradiction: [location]
    why: >-
      The site discloses ad networks, so tracking is no contradiction. It says that location, precise or approximate,
      goes to no third party, and the ad network collects it.
  - party: ossomatch.test
    gap: [demographic]
    why: The broker processes and licenses age, gender and income, which the site never mentions. It takes no location.
pages:
  /:
    html: |
      <title>Tamarack Bend Outfitters</title><link rel="stylesheet" href="http://use.serifdock.test/kit.css">
      <h1>Fall clearance: canoes and camp stoves</h1><script async src="http://tag.brindlewave.test/bw.js"></script>
      <script src="http://js.tillmarrow.test/v1/checkout.js"></script>
      <footer><a href="/returns">Returns</a> <a href="/shop/privacy-shelters">Privacy shelters and camp showers</a>
      <a href="/policies/privacy-policy">Privacy Policy</a></footer>
  /policies/privacy-policy:
    markdown: |
      # Privacy Policy

      Tamarack Bend Outfitters, Inc. ("Tamarack Bend," "we," or "us") values your business and your trust. This Policy
      describes our practices when you shop with us online.

      ## Information We Collect

      We may collect the following:

      - **Contact information**, such as your name, shipping address, email address, and phone number
      - **Payment information**, such as your credit or debit card number
      - **Device information**, such as IP address, device identifiers, browser type, and operating system
      - **Shopping activity**, such as products viewed, searches, and links clicked
      - **Location information**, when you use our store finder or trail conditions map

      ## How We Use Information

      - To process, ship, and accept returns of orders
      - To send catalogs and promotional emails
      - To show you our products on other websites
      - To detect fraud and enforce our Terms of Sale

      ## How We Share Information

      - **Service providers.** Payment processors, carriers, and companies that host parts of our website receive the
        contact, payment, and device information they need to do their jobs.
      - **Advertising partners.** Ad networks and their data partners use cookies and pixel tags on our site to collect
        device information, shopping activity, and hashed email addresses for interest-based advertising.
      - **Legal and corporate.** We may disclose order records in response to a subpoena or in a sale of our business.

      ## A Note About Location

      Your favorite fishing hole is your own business. Your location, whether precise or approximate, is never provided
      to or collected by any third party through this site, and that includes our advertising partners.

      ## Your Choices

      - Click "unsubscribe" in any promotional email.
      - Select "Do Not Sell or Share My Personal Information" at checkout to opt out of targeted advertising.
      - Set your browser to block cookies. Your cart may not work if you do.

      ## State Privacy Rights

      Depending on your state, you may have the right to know, correct, or delete the personal information we hold. We
      will not charge you a different price for exercising these rights. We will verify your request and respond within
      45 days.

      ## Updates

      We will post revisions on this page and notify you by email if they are significant.
