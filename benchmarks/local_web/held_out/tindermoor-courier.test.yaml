pages:
  /:
    html: |
      <title>The Tindermoor Courier</title><body><h1>The Tindermoor Courier</h1><p>Council approves new bridge after nine-year wait.</p>
      <script src="http://cdn.sparvane-media.test/tag.js"></script> <script src="http://js.tickmarrel.test/t.js"></script> <link rel="stylesheet" href="http://fonts.sorrelglyph.test/f.css">
      <footer><a href="/legal/privacy">Privacy Policy</a></footer></body>
  /legal/privacy:
    markdown: |
      # Privacy Policy

      This Privacy Policy (the "Policy") is issued by Tindermoor Courier Publishing LLC (the "Company") and governs the website and digital editions of the newspaper (the "Services").

      ## 1. Information Collected

      1.1 The Company collects such information as you furnish upon subscribing, including your name, mailing address, email address and payment card information.

      1.2 The Company and the third parties described in Section 3 automatically collect (a) Internet Protocol addresses and device or advertising identifiers; (b) browser type, operating system and screen characteristics; (c) articles viewed, links selected and referring pages; and (d) approximate geographic location. Such collection is effected by means of cookies, pixel tags and similar technologies.

      1.3 The foregoing may be used to infer demographic characteristics, including age and gender, and to compile a profile of your interests and preferences.

      ## 2. Purposes

      Information is processed in order to furnish the Services, enforce the monthly article limit, measure readership, select advertising and comply with applicable law.

      ## 3. Disclosure

      3.1 The Services are supported by advertising. Advertising networks, their matching partners and audience measurement vendors may collect or receive the information described in Sections 1.2 and 1.3, and may track your activity over time and across unaffiliated websites. Their practices are governed by their respective policies.

      3.2 The Company further discloses information to contractors engaged for hosting, typography, printing and delivery, and to any successor in interest.

      3.3 Notwithstanding the foregoing, the Company shall not disclose subscribers' names, email addresses or payment card information to advertisers.

      ## 4. Elections

      You may configure your browser to refuse cookies, in which event portions of the Services may be unavailable. The Services do not presently respond to Do Not Track signals.

      ## 5. Amendment

      The Company reserves the right to amend this Policy at any time by posting a revised version. Continued use of the Services thereafter shall constitute acceptance of the amendment.
planted: []
