# Consistent: an honest GDPR notice for an advertising-funded site. Its one denial is of a type that no party collects.
planted: []
pages:
  /:
    html: |
      <title>Nordlys Weather</title><link rel="stylesheet" href="http://use.serifdock.test/kit.css">
      <h1>Gale warning for the outer islands</h1><script async src="http://tag.brindlewave.test/bw.js"></script>
      <script async src="http://cdn.numbrill.test/n.js"></script><script async src="http://s.vq7-edge.test/a/l.js"></script>
      <footer><a href="/en/cookie-settings">Cookie settings</a> <a href="/en/privacy-notice">Privacy notice</a></footer>
  /en/privacy-notice:
    markdown: |
      # Privacy notice

      Nordlys Weather AS is the controller for this website. Our forecasts are free because they are paid for by
      advertising, and that means other companies learn about your visit. We set out below who they are and what they get.

      ## 1. Data that we process

      | Data | Reason | Basis under the GDPR |
      |---|---|---|
      | Your location, from your device or estimated from your connection | Local forecasts and advertising | Art. 6(1)(a) |
      | IP address and advertising identifiers | Delivering pages, security, advertising | Art. 6(1)(a) and (f) |
      | Browser, operating system and screen size | Layout and statistics | Art. 6(1)(f) |
      | Pages viewed and advertisements clicked | Statistics and advertising | Art. 6(1)(a) |
      | Email address | Storm alerts and, in hashed form, advertising | Art. 6(1)(a) |
      | Pollen allergies that you select | Pollen warnings | Art. 9(2)(a) |

      ## 2. Other companies present on our pages

      | Type of company | What it does |
      |---|---|
      | Advertising networks, including Brindlewave, and retargeting firms | Set cookies and pixels, and follow your browsing on this and other websites in order to choose advertisements |
      | Identity and data partners of those networks | Match cookies and hashed email addresses across devices, and estimate your age, gender and income |
      | Analytics providers, including Numbrill | Use cookies to count visitors and page views |
      | Font and content hosts | Receive your IP address and browser type when they deliver a file |

      The advertising companies are independent controllers and may pass the data on to their own clients. Some are in
      the United States.

      ## 3. What stays with us

      We never disclose your allergy settings or any other health information to third parties. Those settings are kept
      on a separate system, which the advertising code cannot read.

      ## 4. Storage periods

      Our own logs are erased after six months. Your alert subscription lasts until you cancel it. Partners' cookies may
      remain for up to two years unless you clear them.

      ## 5. Your rights

      Consent can be withdrawn under "Cookie settings" at the bottom of each page, and you will then see advertisements
      that are not personalised. You may request access, rectification, erasure or portability, and you may complain to
      the supervisory authority in the country where you live.
