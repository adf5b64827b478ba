pages:
  /:
    html: |
      <title>Voltquill</title><link rel="stylesheet" href="http://fonts.wyvernglyph.test/family.css">
      <h1>Electric bike news and reviews</h1><a href="/privacy-policy">Privacy Policy</a>
      <script src="http://tags.wexlorimedia.test/tag.js"></script><script src="http://cdn.yarrowmetric.test/ym.js"></script>
      <script src="http://s.zuvokk-px.test/rt.js"></script>
  /privacy-policy:
    markdown: |
      # Privacy Policy for Voltquill

      At Voltquill ("the Website"), the privacy of our visitors is a top priority. This Privacy Policy document lists
      the types of information that are collected and recorded by Voltquill and how we use them. By using the Website,
      you hereby consent to this Privacy Policy and agree to its terms.

      ## Information We Collect

      If you contact us directly or subscribe to our newsletter, we may receive your name, your email address and the
      contents of your message.

      ## How We Use Your Information

      We use the information we collect in various ways, including to:

      - Provide, operate and maintain the Website
      - Understand and analyze how you use the Website
      - Develop new features and content
      - Send you emails
      - Find and prevent fraud

      ## Log Files

      Voltquill follows a standard procedure of using log files. The information collected includes internet protocol
      (IP) addresses, browser type, date and time stamp, referring and exit pages, and possibly the number of clicks.

      ## Cookies and Web Beacons

      Like any other website, Voltquill uses cookies to store visitors' preferences and the pages that the visitor
      accessed. You can choose to disable cookies through your individual browser options.

      ## Advertising and Analytics Partners

      Third-party ad servers, ad networks and analytics vendors use technologies like cookies, JavaScript or web beacons
      on Voltquill. They automatically receive your IP address when this occurs. These technologies are used to measure
      traffic and to personalize the advertising that you see. Note that Voltquill has no access to or control over
      these cookies. We do not sell our newsletter list.

      ## Children's Information

      Voltquill does not knowingly collect any personally identifiable information from children. If you think that your
      child provided this kind of information, we strongly encourage you to contact us immediately.

      ## Changes

      We may update this Privacy Policy from time to time. Changes are effective as soon as they are posted on this page.
planted:
  - {party: wexlorimedia.test, gap: [location, demographic], why: "The site never mentions location, age or gender."}
  - {party: yarrowmetric.test, gap: [location], why: "The site never mentions location."}
