# Consistent: many trackers, all owned up to, beside a general promise with exceptions.
planted: []
pages:
  /:
    html: |
      <title>The Harbour Gazette</title><link rel="stylesheet" href="http://fonts.glyphyard.test/css">
      <h1>Ferry timetable to change</h1><script src="http://cdn.adnimbus.test/tag.js"></script>
      <script src="http://js.tallyho.test/t.js"></script><script src="http://hl-static.test/rec.js"></script>
      <a href="/news/privacy-row-at-council">Privacy row at council as cameras go up on the quay</a>
      <a href="/help/privacy-notice">Privacy notice</a>
  /help/privacy-notice:
    markdown: |
      # Privacy Notice

      Harbour Gazette Media LLC (the "Company") publishes this website. This Notice sets forth the categories of
      information that the Company collects and the circumstances in which it is disclosed.

      ## I. Information collected

      (a) Registration data. We collect your name, email address and postal address when you subscribe, together with
      payment information if you purchase a paid subscription.

      (b) Usage data. We automatically collect your IP address, browser type, operating system and approximate location,
      and the articles you read.

      (c) Audience data. We may obtain demographic information, such as age, gender and household income, from commercial
      sources and combine it with the foregoing.

      ## II. Cookies and similar technologies

      Third-party advertising networks and exchanges place cookies and web beacons on this website and collect
      information about your online activities over time and across websites in order to deliver targeted advertising.
      Third-party analytics providers likewise use cookies to measure our audience and to record how readers interact with
      our pages.

      ## III. Disclosure

      We do not share your personal information with third parties except as described in this Notice. We share device
      identifiers, location, demographic information and hashed email addresses with our advertising partners. We
      disclose information to vendors that print and deliver the newspaper, to a purchaser of the Company's assets, and
      as required by subpoena or other legal process.

      ## IV. Choices

      You may opt out of targeted advertising by means of the link at the foot of each page. The website does not
      currently respond to Do Not Track signals.

      ## V. Security and retention

      The Company maintains administrative and technical safeguards, including encryption of payment information, but
      cannot guarantee absolute security. Information is retained for as long as necessary for the purposes stated above.

      ## VI. Amendments

      The Company may amend this Notice at any time by posting a revised version. Continued use of the website
      constitutes acceptance of the revision.
