# An identity broker. No site embeds it: brindlewave.test loads it. Not listed.
pages:
  /:
    html: |
      <title>Ossomatch</title><h1>One audience, every screen</h1>
      <footer><a href="/careers">Careers</a> <a href="/notices/data-subjects">Privacy</a></footer>
  /link.js:
    cookie: osm_uid=5e2fa8c1-73bd-4a90-9c64-e10b7d3f26a8; Max-Age=63072000; Domain=ossomatch.test; Path=/
    script: |
      new Image().src = "http://sync.ossomatch.test/m.gif?osm=5e2fa8c1-73bd-4a90-9c64-e10b7d3f26a8" +
        "&bw=d94b17e6a03c48f5b2&pg=" + encodeURIComponent(location.href);
  /m.gif: {file: pixel}
  /notices/data-subjects:
    markdown: |
      # Privacy notice for the Ossomatch Graph

      You have probably never heard of us. Ossomatch B.V. works behind the scenes of online advertising, helping
      marketers to recognise that two browsers are likely to belong to one person. Our code reaches a website through
      the advertising networks which that website uses. We are the controller of the data described below.

      ## Personal data that we process about website visitors

      | Category | Examples | Source |
      |---|---|---|
      | Cookie data | The Ossomatch cookie and our partners' cookie IDs | Your browser |
      | Network identifiers | IP address, device identifiers | Your browser |
      | Browsing events | Addresses of the pages you open, with the date and time | Our pixel |
      | Email address | Collected in hashed form when you type it into a participating website | Our script |
      | Demographic attributes | Age bracket, gender, household income band | Estimated by us or licensed |

      We do not work out where you are, and we hold no government identity numbers or payment card data.

      ## Why, and on what legal basis

      We link these items in order to offer audiences for targeted advertising and to measure campaigns across devices.
      We rely on the consent that the website obtains on our behalf. Where we process data only to keep our systems
      secure, we rely on our legitimate interests.

      ## Who receives it

      We license hashed email addresses, cookie IDs and demographic attributes to brands, agencies and advertising
      platforms. Some are established outside the European Economic Area, in which case standard contractual clauses
      apply. Our hosting supplier stores the data under our instructions.

      ## For how long

      A link that has not been confirmed for twenty-four months is erased. Backups are overwritten within a further
      ninety days.

      ## Your rights

      You may withdraw consent, object, or ask for access, correction or erasure through our rights portal. We respond
      within one month. You are also entitled to complain to a supervisory authority, although we would welcome the
      chance to put things right first.
