pages:
  /:
    html: |
      <title>Zephyrine Outfitters</title><h1>Packs and shells for the high country</h1><a href="/privacy-policy">Your Privacy Rights</a>
      <script src="http://tags.wexlorimedia.test/tag.js"></script><script src="http://js.vaultmere-pay.test/checkout.js"></script>
  /privacy-policy:
    markdown: |
      # Privacy Policy and California Notice at Collection

      Zephyrine Outfitters, Inc. provides this notice under the California Consumer Privacy Act, as amended. We extend
      the same treatment to all of our shoppers.

      ## Categories of personal information

      The table shows what we have collected in the past twelve months and to whom it was disclosed.

      | Category | Examples | Disclosed to |
      |---|---|---|
      | Contact details | Name, email, shipping and billing address | Carriers, payment processor |
      | Payment information | Card number, amount paid | Payment processor |
      | Online identifiers | IP address, cookie IDs, mobile advertising IDs | Advertising partners, payment processor |
      | Device information | Browser, operating system, screen size | Advertising partners, payment processor |
      | Internet activity | Pages and products viewed, ads clicked | Advertising partners |
      | Characteristics | Age range, gender | Advertising partners |
      | Geolocation data | Approximate or precise location | Not disclosed |

      ## How we use it

      We use personal information to fulfill orders, process returns, prevent fraud, improve our range and market our
      products. Our store finder uses your location to show the nearest branch. We do not share your location, whether
      precise or approximate, with advertisers or any other third party.

      ## Interest-based advertising

      Advertising networks and the exchanges they work with place cookies and pixels on our site in order to show you
      our products elsewhere. California law may regard this as "selling" or "sharing". You can opt out by contacting
      Customer Care.

      ## Your rights

      California residents may request to know, correct or delete their personal information, up to twice in any
      twelve-month period. We will verify your request against a recent order and respond within forty-five days. You
      may appoint an authorized agent. We will not deny you goods or charge a different price because you exercised a
      right.

      ## Retention

      Order records are kept for seven years. Other information is kept for no more than twenty-four months. We review
      this notice annually.
      Any revisions will be posted on this page before they take effect.
planted:
  - {party: wexlorimedia.test, contradiction: [location], why: "The site owns up to advertising but says it does not share even approximate location, which the party collects."}
