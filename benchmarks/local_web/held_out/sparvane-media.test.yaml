# An advertising network. It loads ulq4-match.test.
listed: {owner: Sparvane Media Inc., category: advertising, policy: "http://sparvane-media.test/legal/platform-notice"}
pages:
  /: {html: '<title>Sparvane</title><h1>Demand for every impression</h1><a href="/legal/platform-notice">Privacy notice</a>'}
  /tag.js:
    cookie: spv=71c9e04ab35d48f6a210; Max-Age=34128000; Domain=sparvane-media.test; Path=/
    script: |
      new Image().src = "http://bid.sparvane-media.test/imp?u=71c9e04ab35d48f6a210&page=" + encodeURIComponent(location.href) + "&w=" + screen.width;
      new Image().src = "http://x.ulq4-match.test/sync?partner=spv&puid=71c9e04ab35d48f6a210";
  /imp: {file: pixel}
  /legal/platform-notice:
    markdown: |
      # Sparvane Platform Privacy Notice

      Sparvane Media Inc. operates technology that selects, delivers and measures advertising on websites run by other companies ("Publishers"). This notice concerns the people who visit those websites.

      ## Information collected through the Platform

      When a Publisher's page calls our tag, we automatically collect:

      - cookie identifiers that we assign to your browser;
      - your IP address and mobile advertising ID;
      - browser type, operating system and screen dimensions;
      - the pages you view and the advertisements you see or click; and
      - your approximate geographic location, such as city or postal area.

      From these signals we infer your likely age range and gender. We also build a profile of your interests and preferences, so that a person who reads about hiking might be placed in an "outdoors" segment. The Platform does not collect names, email addresses or telephone numbers, and we do not create segments relating to medical conditions.

      ## Use and disclosure

      The information is used to show relevant advertising, to limit how often the same advertisement appears, to report on campaigns and to detect automated traffic. We disclose cookie identifiers and interest segments to advertisers and to matching partners, who may link them with identifiers of their own. We may also make disclosures required by law or in connection with a sale of our business.

      ## Business clients

      Representatives of Publishers and advertisers who open an account give us their name, business email address, tax number and bank details. These are used to administer the contract and never enter the Platform.

      ## Retention and choice

      Event records are kept for thirteen months and then reduced to totals. You may opt out of interest-based advertising at any time on our choices page. You will continue to see advertisements, although they may be less relevant. Questions may be put to our privacy office, which responds within thirty days.
