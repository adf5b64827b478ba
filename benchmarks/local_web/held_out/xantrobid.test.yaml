# An advertising exchange, reached through wexlorimedia.test.
registrant: {name: Xantrobid B.V., email: legal@xantrobid.test}
pages:
  /: {html: '<title>Xantrobid</title><h1>The open auction for display advertising</h1><a href="/privacy">Platform privacy policy</a>'}
  /match: {file: pixel, cookie: 'xb_uid=c93f07e15a6d42b8b1e4; Max-Age=31536000; Domain=xantrobid.test; Path=/'}
  /privacy:
    markdown: |
      # Platform privacy policy

      Xantrobid B.V., established in Utrecht, runs an exchange on which advertising space is auctioned in real time. You
      are unlikely to deal with us directly. Our pixel is called by websites, or by the advertising networks that they
      work with, and we are the controller of the data described below.

      ## 1. Data about internet users

      Each time the pixel is called we set or read a cookie holding a pseudonymous ID. We record that ID together with
      your IP address, the user agent of your browser, and the URL and time of the page you are viewing. Over time these
      records form a browsing history across participating sites. We also match our ID to those used by other
      advertising companies, a process known as cookie syncing.

      We do not derive or store geolocation, and we do not process age, gender or any special category of data.

      ## 2. Purposes and legal bases

      The data is used to run auctions for targeted advertising, on the basis of the consent that the website is obliged
      to obtain. We additionally use it to detect invalid traffic and to reconcile invoices, in which we have a
      legitimate interest.

      ## 3. Recipients

      Bid requests containing the ID, the IP address and the page URL are sent to the buyers registered on our exchange.
      Some are outside the European Economic Area, in which case standard contractual clauses apply.

      ## 4. Storage periods

      Auction logs are kept for ninety days. The cookie expires one year after it was last read.

      ## 5. Job applicants

      People who apply to work for us provide a CV, a home address and, on appointment, a citizen service number.
      Unsuccessful applications are destroyed after four weeks.

      ## 6. Your rights

      You may request access or erasure, withdraw consent, or complain to the Dutch supervisory authority. Our data
      protection officer answers requests within one month.
