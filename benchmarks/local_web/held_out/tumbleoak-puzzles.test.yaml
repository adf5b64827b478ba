pages:
  /:
    html: |
      <title>Tumbleoak Puzzles</title><body><h1>Tumbleoak Puzzles</h1><p>A new crossword and sudoku every morning.</p>
      <script src="http://cdn.sparvane-media.test/tag.js"></script> <script src="http://cdn.umbrelisk.test/rec.js"></script>
      <footer><a href="/privacy.html">Privacy Policy</a></footer></body>
  /privacy.html:
    markdown: |
      # Privacy Policy for Tumbleoak Puzzles

      At Tumbleoak Puzzles, one of our main priorities is the privacy of our visitors. This Privacy Policy document describes the types of information that are collected and recorded by Tumbleoak Puzzles and how we use them. By using our website, you hereby consent to this Privacy Policy.

      ## Information we collect

      If you contact us directly, we may receive your name, email address and the contents of your message, along with any attachments you may send us.

      ## How we use your information

      We use the information we collect in various ways, including to:

      - Provide, operate and maintain our website
      - Understand and analyze how you use our website
      - Develop new products and features
      - Communicate with you
      - Find and prevent fraud

      ## Log Files

      Tumbleoak Puzzles follows a standard procedure of using log files. The information collected includes internet protocol (IP) addresses, browser type, date and time stamp, referring and exit pages, and the number of clicks. It is used for analyzing trends and administering the site.

      ## Cookies and Web Beacons

      Like any other website, Tumbleoak Puzzles uses cookies. These cookies are used to store the pages on the website that the visitor accessed and the progress of unfinished puzzles.

      ## Advertising and Analytics Partners

      Third-party ad servers, ad networks and analytics vendors use technologies like cookies, JavaScript or web beacons on Tumbleoak Puzzles. They automatically receive your IP address when this occurs. These technologies are used to measure the effectiveness of campaigns and the usage of the website. Note that Tumbleoak Puzzles has no access to or control over these cookies.

      Our Privacy Policy does not apply to other advertisers or websites. We advise you to consult their respective policies for more detailed information and for instructions about how to opt out.

      ## Changes

      We may update this Privacy Policy from time to time. Changes are effective immediately after they are posted on this page.
planted:
  - {party: sparvane-media.test, gap: [location, demographic, user_profile], why: "Advertising is admitted, but location, age and gender, and interest profiles are never mentioned."}
  - {party: umbrelisk.test, gap: [survey], why: "It collects visitors' survey responses, which the site never mentions."}
