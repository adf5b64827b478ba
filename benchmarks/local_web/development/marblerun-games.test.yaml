planted:
  - party: adnimbus.test
    contradiction: [tracking]
    gap: [location, demographic]
    why: The site owns up to analytics, and denies advertising trackers.
  - party: bhx-sync.test
    contradiction: [tracking]
    gap: [location]
    why: The ad network syncs with this exchange.
pages:
  /:
    html: |
      <title>Marble Run Games</title><h1>Today's puzzle</h1><script src="http://js.tallyho.test/t.js"></script>
      <iframe src="/banner"></iframe><a href="/privacy">Privacy &amp; cookies</a>
  /banner:
    html: <body><script src="http://cdn.adnimbus.test/tag.js"></script></body>
  /privacy:
    markdown: |
      # Privacy & cookies

      **The short version:** we make puzzles, we keep your scores, and we count how many people play. The long version is
      below, and it isn't very long.

      ## Playing without an account

      You can play everything without telling us who you are. Your progress is saved in your own browser. Like every
      website, we receive your IP address and browser type when you load a page, and we use them to stop cheating on the
      leaderboards.

      ## Playing with an account

      If you want your streak to follow you between devices, we'll ask for a username, a password and an email address. We
      only use the address to reset the password. Your username and your best times appear on the public leaderboard,
      so pick one that you don't mind people seeing.

      ## Counting players

      We use an outside analytics provider, which sets a cookie and collects the pages you visit so that we can see which
      puzzles people enjoy and which ones make them quit. We only ever look at totals.

      ## Ads

      We don't allow advertising networks to place cookies or track you here. The banner above the puzzle promotes our
      own games, and it's the same for everybody.

      ## Selling data

      Nope. We don't sell your personal information, and if the studio is ever bought, the new owner will have to keep
      that promise or ask you first.

      ## Keeping and deleting

      We keep your account for as long as you use it. After two years without a game, we'll send one reminder and then
      delete it. You can also delete it yourself from the profile page, which takes effect straight away and can't be
      undone.

      ## Security

      Passwords are hashed, connections are encrypted, and only two of us can get at the database.

      ## Updates

      When we change this page, we'll put a note on the home page for a couple of weeks.
