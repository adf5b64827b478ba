pages:
  /:
    html: <h1>BidHarbor</h1><p>The open exchange.</p><a href="/company/data">Privacy</a>
  /company/data:
    markdown: |
      # Privacy statement of BidHarbor Exchange B.V.

      ## 1. Scope

      BidHarbor runs real-time auctions for online advertising. We have no direct relationship with the people who see
      the advertisements ("end users"). This statement describes the personal data of end users that we process as a
      controller.

      ## 2. Categories of data

      In the course of an auction we collect the following data about end users:

      - a cookie identifier that we assign to the browser;
      - the IP address and, on phones, the mobile advertising identifier;
      - the browser type, screen size and operating system;
      - the websites visited and the time of each visit;
      - geographic location, including GPS coordinates where the device supplies them.

      Where a publisher supplies it, we also collect the end user's email address in hashed form and use it to match
      advertising audiences between devices.

      ## 3. Purposes and legal basis

      The data is processed to conduct auctions, to personalise advertising, to measure delivery and to prevent invalid
      traffic. We rely on the consent gathered by the publisher or, for the prevention of fraud, on our legitimate
      interest.

      ## 4. Recipients

      We disclose identifiers, location and browsing activity to the advertisers and demand-side platforms that take
      part in an auction. Each of them is an independent controller. Our data centres are operated by contractors who
      act on our instructions.

      ## 5. International transfers

      Some recipients are established outside the European Economic Area. Such transfers are governed by the standard
      contractual clauses adopted by the European Commission.

      ## 6. Storage period

      Auction logs are erased after ninety days. Matching tables are kept for six months from the last time that the
      browser was seen.

      ## 7. Rights

      End users may request access, rectification, erasure or restriction, may withdraw consent at any time, and may
      lodge a complaint with a supervisory authority. We answer requests within one month.
