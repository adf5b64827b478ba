pages:
  /:
    html: |
      <title>Yewbank Physiotherapy</title><h1>Get moving again</h1><a href="/privacy">Privacy notice</a>
      <script src="http://cdn.yarrowmetric.test/ym.js"></script><script src="http://app.yodelnook.test/widget.js"></script>
      <script src="http://tags.wexlorimedia.test/tag.js"></script>
  /privacy:
    markdown: |
      # Privacy notice (Articles 13 and 14 GDPR)

      ## Controller

      Yewbank Physiotherapy Limited, of Mill Quay, Galway, is the controller of the personal data described in this
      notice. Our practice manager is responsible for data protection.

      ## What we process, and on what basis

      **Appointments.** We process your name, telephone number and email address in order to arrange treatment, under
      Article 6(1)(b).

      **Clinical records.** Your symptoms, medical history and treatment notes are processed under Article 9(2)(h) by
      practitioners who owe you a duty of confidence.

      **Website statistics.** Our analytics provider, Yarrowmetric, uses a cookie to measure visits. It receives your IP
      address, browser and device details, the pages you view and your approximate location. We rely on our legitimate
      interest in improving the website, under Article 6(1)(f).

      **Live chat.** The chat window is supplied by Yodelnook, which handles your name, email address, messages and
      browser type on our instructions, and sets a session cookie.

      ## Recipients

      Apart from the processors named above, we disclose clinical records to your doctor or insurer where you ask us to.
      We do not pass any data about our patients or website visitors to advertising companies, and we do not permit
      advertising networks to track you on this website.

      ## International transfers

      Our records are stored within the European Economic Area. Should that change, we will put appropriate safeguards
      in place and amend this notice beforehand.

      ## Storage periods

      Clinical records are kept for eight years after your last appointment. Enquiries that do not lead to treatment are
      erased after twelve months, and website statistics after fourteen.

      ## Your rights

      You have the rights of access, rectification, erasure, restriction and portability, and the right to object to
      processing based on legitimate interests. We make no decisions about you by automated means. You may lodge a
      complaint with the Data Protection Commission, although we would welcome the chance to put things right first.
planted:
  - {party: wexlorimedia.test, contradiction: [tracking], gap: [demographic], why: "The site denies advertising trackers, and never mentions age or gender."}
  - {party: xantrobid.test, contradiction: [tracking], why: "An advertising exchange loaded by wexlorimedia.test, covered by the same denial."}
