# No contradiction: the only promise is not to sell. Gaps arise because the policy is thin.
planted:
  - party: scrollfinch.test
    gap: [location]
    why: >-
      The replay service collects city and country, and the site never mentions location. Its other types, polls
      included, are mentioned. A promise not to sell does not deny analytics.
pages:
  /:
    html: |
      <title>Ninth Inning Almanac</title><h1>Minor league box scores since 1902</h1>
      <script async src="http://cdn.numbrill.test/n.js"></script>
      <script async src="http://static.scrollfinch.test/recorder.js"></script>
      <footer><a href="/forum">Forum</a> <a href="/site/privacy.php">Privacy Policy</a></footer>
  /site/privacy.php:
    markdown: |
      # Privacy Policy

      Thank you for visiting the Ninth Inning Almanac, an independent archive of minor league baseball records. By using
      the site you agree to the practices described on this page.

      ## Our Commitment

      We will never sell or rent your personal information to anyone. We have been offered money for our member list
      more than once, and the answer has always been no.

      ## Information You Give Us

      You can look up any player or season without registering. To post in the forum or submit a correction, you need a
      member account, for which we collect a username, a password, and an email address. Anything that you add to your
      member profile can be seen by other members. We run occasional reader surveys, including the annual all-time team
      poll, and we keep your responses.

      ## Information Collected Automatically

      As on most websites, certain information is collected whenever you load a page. This includes:

      - Your IP address
      - Your browser, operating system, and screen size
      - The pages you view, the links you click, and the site that referred you

      It helps us decide which leagues to digitize next and spot tables that are hard to read.

      ## Cookies

      Cookies are small text files saved by your browser. They are used on this site to keep members logged in, remember
      how you like your tables sorted, and recognize repeat visits. You may delete them at any time.

      ## Historical Records

      The statistics in the archive come from newspapers, league guides, and scorebooks donated by families. If you are a
      former player or a relative and believe an entry is wrong, we would be glad to hear from you.

      ## Security

      We take reasonable precautions to protect member accounts, but no transmission over the Internet is completely
      secure. Please don't reuse a password from another site.

      ## Closing Your Account

      Send the webmaster a message and your account will be removed within 30 days. Forum posts will remain, credited to
      "former member," so that old threads still make sense.
