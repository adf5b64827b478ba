# It allows no third-party tracking, and loads an ad network that syncs with an exchange.
is_site: true
pages:
  /:
    html: |
      <title>Fernhill Recipes</title><link rel="stylesheet" href="http://fonts.glyphyard.test/css?family=Larch">
      <h1>Plum and almond tart</h1><p>Serves eight.</p><script src="http://cdn.adnimbus.test/tag.js"></script>
      <footer><a href="/about">About</a> <a href="/small-print">Privacy policy</a></footer>
  /small-print:
    markdown: |
      # Privacy policy

      Fernhill Recipes is a small cookery site run from a farmhouse kitchen. We would rather be writing about pastry, but
      you deserve to know what happens to your information, so here it is in plain words.

      ## What we collect

      If you subscribe to the Sunday letter, we collect your email address. If you leave a comment, we store the name
      that you give and whatever you write. Our server keeps an ordinary log with your IP address, your browser type and
      the pages you visit, which we look at only when something breaks.

      ## Cookies

      We set one cookie of our own, which remembers whether you prefer grams or cups. It lasts for a year and holds
      nothing else. We do not allow third parties to track you on this site.

      ## Who we share it with

      We never share your email address with anyone. The letter is sent from our own server, and each issue has a link
      at the bottom that takes you off the list at once.

      ## Links to other places

      Recipes sometimes point to a mill, a dairy or another cook's site. Once you follow a link you are their guest, and
      their rules apply. We are not paid for these links.

      ## How long we keep things

      Server logs are deleted after thirty days. Comments stay up until you ask us to take them down. If you leave the
      list, we remove you from it the same day.

      ## Children

      Young bakers are very welcome to read along, but we do not knowingly collect anything from children under thirteen.
      A parent who thinks that we have should write to us, and we will delete it.

      ## Changes and questions

      If this policy changes, we will mention it in the Sunday letter. For anything else, use the form on the About page
      and we will answer when the oven is off.
