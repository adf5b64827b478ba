pages:
  /:
    html: |
      <title>Starlingate Cycles</title><body><h1>Starlingate Cycles</h1><p>Gravel, cargo and commuter bikes, built in Sacramento.</p>
      <script src="http://connect.trovinka.test/events.js"></script> <script src="http://js.tickmarrel.test/t.js"></script> <script src="http://cdn.talkwren.test/widget.js"></script>
      <footer><a href="/privacy-policy">Your California Privacy Rights</a></footer></body>
  /privacy-policy:
    markdown: |
      # Privacy Policy and California Notice at Collection

      Starlingate Cycles, Inc. provides this notice under the California Consumer Privacy Act, as amended. It describes our practices during the preceding twelve months.

      ## Personal information we collect

      | Category | Examples | Disclosed to |
      |---|---|---|
      | Contact details | Name, email, phone number, shipping address | Carriers and our customer support chat vendor |
      | Payment information | Credit card number, financing status | Our bank |
      | Online identifiers | IP address, cookie IDs | Service providers, analytics and advertising partners |
      | Internet activity | Pages and products viewed, clicks | Analytics and advertising partners |
      | Device information | Browser, operating system | Service providers, analytics and advertising partners |
      | Geolocation | City and state | Analytics partners |

      We use this information to fill orders, honor warranties, send recall notices, understand how the store is used and promote our products.

      ## Sale and sharing

      We allow advertising partners to place cookies and pixels on our site so that we can show you our bikes on other websites. California law may treat this as "sharing" for cross-context behavioral advertising. We do not share your email address or phone number with advertising partners, whether in plain or hashed form. We do not sell personal information for money.

      ## Your rights

      California residents have the right to:

      - know what personal information we have collected and obtain a copy;
      - have it deleted, subject to certain exceptions;
      - correct inaccuracies;
      - opt out of sale or sharing; and
      - receive equal service and pricing after exercising these rights.

      Submit a request through our online form or at the service counter. We will verify it against your most recent order and respond within 45 days. An authorized agent may act for you with your signed permission.

      ## Retention

      Order records are retained for the life of the frame warranty. Other information is retained for no more than three years. We review this notice annually.
planted:
  - {party: trovinka.test, contradiction: [contact], gap: [social_media], why: "The site says that advertising partners get no email address or phone number, even hashed; the pixel collects both, and social account details that the site never mentions."}
