# An advertising network. It loads xantrobid.test.
listed: {owner: Wexlori Media Inc., category: advertising}
pages:
  /: {html: '<title>Wexlori Media</title><h1>Reach the readers who matter</h1><a href="/legal/privacy">Privacy Notice</a>'}
  /tag.js:
    cookie: wxid=7be41d09ac5f4e6388d2; Max-Age=34128000; Domain=wexlorimedia.test; Path=/
    script: |
      (function () {
        var page = encodeURIComponent(location.href);
        new Image().src = "http://ads.wexlorimedia.test/imp?uid=7be41d09ac5f4e6388d2&url=" + page + "&w=" + screen.width;
        new Image().src = "http://sync.xantrobid.test/match?partner=wx&puid=7be41d09ac5f4e6388d2&url=" + page;
      })();
  /imp: {file: pixel, cookie: 'wxid=7be41d09ac5f4e6388d2; Max-Age=34128000; Domain=wexlorimedia.test; Path=/'}
  /legal/privacy:
    markdown: |
      # Wexlori Media Privacy Notice

      Wexlori Media Inc. operates technology that selects and measures online advertisements. Publishers and retailers
      ("Partners") place our tag on their websites. This notice explains what happens when that tag runs.

      ## Information collected on Partner sites

      When you open a Partner's page, we automatically collect:

      - a unique identifier stored in a Wexlori cookie;
      - your IP address and, on mobile devices, your advertising ID;
      - your browser type, operating system and screen size;
      - the pages and products you view and the advertisements you click;
      - your approximate location, at the level of city or postal area.

      We also obtain your likely age range and gender from data suppliers and store them with the identifier. Our tag
      does not collect names, email addresses or payment card numbers, and Partners are forbidden to send us information
      about medical conditions.

      ## Why we collect it

      We use this information to choose advertisements that are likely to be relevant, to limit how often you see the
      same one, to report on campaigns and to detect automated traffic. Activity on one Partner's site may influence
      what you are shown on another.

      ## Disclosure

      We pass cookie identifiers and page addresses to advertising exchanges so that buyers may bid for the space.
      Advertisers receive aggregated reports. We may also disclose records where the law requires, or to a successor in
      the event of a merger.

      ## Business contacts

      If you represent a Partner, we hold your name, work telephone number and company bank details to administer the
      contract. These are kept apart from our advertising systems.

      ## Retention and choice

      Event records are erased after thirteen months. You may opt out of personalised advertising in our preference
      centre. You will still see advertisements, but they will be chosen without reference to your earlier activity.
      We review this notice each year and publish any revisions on this page.
