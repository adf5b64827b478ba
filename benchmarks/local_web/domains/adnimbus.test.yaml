# An ad network. Its tag sets a cookie, fires a pixel, and syncs with an exchange.
pages:
  /:
    html: |
      <h1>AdNimbus</h1><p>Reach the right audience.</p>
      <footer><a href="/choices">Your Privacy Choices</a> <a href="/legal/platform-notice">Privacy Notice</a></footer>
  /tag.js:
    cookie: nimbus=7c41e09ab35d2f68; Max-Age=31536000; Domain=adnimbus.test
    script: |
      new Image().src = "http://px.adnimbus.test/i.gif?u=" + encodeURIComponent(location.href);
      new Image().src = "http://px.adnimbus.test/sync";
  /i.gif: {file: pixel}
  /sync: {redirect: "http://m.bhx-sync.test/match?partner_uid=7c41e09ab35d2f68"}
  /legal/platform-notice:
    markdown: |
      # AdNimbus Platform Privacy Notice

      AdNimbus, Inc. ("AdNimbus", "we") operates an advertising platform that publishers use to fill advertising space
      on their websites. This notice explains what the platform learns when you visit one of those websites.

      ## Information collected by the platform

      We place cookies and pixel tags in your browser so that we can recognize it across websites and show you relevant
      advertising. When a page containing our tag loads, we automatically collect your IP address, your browser type
      and your operating system. We also record the pages you visit and the ads you view or click.

      We derive your approximate location, such as your city or postal area, in order to select local advertisements.
      From your browsing history we infer demographic information, including your likely age range and gender.

      ## How we use it

      The platform uses this information to build interest segments, to choose which advertisement to display, to limit
      how often you see it, and to report to advertisers on the performance of their campaigns. We also use it to detect
      automated traffic.

      ## Disclosure

      We share cookie identifiers and browsing activity with advertisers and advertising exchanges so that they can bid
      for the space on the page. We may disclose information to public authorities where the law requires it, and to a
      successor if our business is acquired.

      ## Advertisers and publishers

      If you open an account with us as an advertiser, we collect your name, business email address and credit card
      number in order to bill you.

      ## Retention and security

      Platform records are deleted after thirteen months. They are encrypted in transit and access is restricted to
      staff who need it.

      ## Your choices

      You may opt out of interest-based advertising on our choices page. You will still see advertisements, but they
      will be less relevant. Residents of some states and countries may also ask for a copy of their records or for
      their deletion. We will post any change to this notice here.
