pages:
  /:
    html: |
      <title>Vantreece &amp; Oake LLP</title><h1>Counsel in commercial disputes</h1><a href="/legal/privacy">Privacy Statement</a>
      <script src="http://cdn.vistraplay.test/rec.js"></script><script src="http://s.zuvokk-px.test/rt.js"></script>
  /legal/privacy:
    markdown: |
      # Website Privacy Statement

      ## 1. Scope

      This Statement governs the treatment by Vantreece & Oake LLP (the "Firm") of information obtained through this
      website (the "Site"). Information furnished in the course of an engagement is governed by the applicable letter of
      engagement and by the rules of professional conduct. Use of the Site does not create an attorney-client
      relationship.

      ## 2. Information Obtained

      The Firm obtains (a) such name, postal address, electronic mail address and telephone number as a visitor may
      elect to submit; and (b) by automated means, including cookies, the visitor's Internet Protocol address, browser
      and operating system, and the pages consulted together with the duration of the visit (collectively, "Visitor
      Information").

      ## 3. Purposes

      Visitor Information is employed to respond to inquiries, to conduct conflict checks, to distribute such
      publications as have been requested, and to maintain the security and proper functioning of the Site.

      ## 4. Confidentiality

      Save where compelled by subpoena or by order of a court of competent jurisdiction, the Firm shall not disclose,
      transfer or otherwise make available Visitor Information to any third party. Where disclosure is so compelled, the
      Firm shall, to the extent permitted, give prior notice to the person affected.

      ## 5. Security and Retention

      The Firm maintains administrative, technical and physical safeguards that it considers reasonable. No transmission
      over the Internet is wholly secure, and visitors are cautioned against sending privileged material through the
      Site. Visitor Information is retained no longer than the foregoing purposes require.

      ## 6. Minors

      The Site is intended for a professional audience and is not directed to children.

      ## 7. Amendment

      The Firm reserves the right to amend this Statement at any time by publication on the Site. Continued use following
      publication shall constitute acceptance. Inquiries concerning this Statement should be directed in writing to the
      Firm's General Counsel.
      Should any provision of this Statement be held unenforceable, the remainder shall continue in full force.
planted:
  - {party: vistraplay.test, contradiction: [tracking, cookies, ip_and_device_ids, computer_information, online_activities], why: "The site denies disclosing Visitor Information, defined to include these types, to any third party. This session recorder collects them."}
  - {party: zuvokk-px.test, contradiction: [tracking], why: "The same denial covers this retargeting tracker, which has no policy."}
