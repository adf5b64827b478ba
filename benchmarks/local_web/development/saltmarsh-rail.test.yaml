# Consistent: a denial with an exception that fits the analytics services and the chat widget, and a denial about
# advertisers on a site that loads none. Every type that the three parties collect is mentioned.
planted: []
pages:
  /:
    html: |
      <title>Saltmarsh Light Railway</title><h1>Steam every weekend until October</h1>
      <script async src="http://cdn.numbrill.test/n.js"></script>
      <script async src="http://static.scrollfinch.test/recorder.js"></script>
      <script src="http://app.helpmoth.test/widget.js"></script>
      <footer><a href="/timetable">Timetable</a> <a href="/trust/privacy-and-cookies">Privacy and cookies</a></footer>
  /trust/privacy-and-cookies:
    markdown: |
      # Privacy and cookies

      The Saltmarsh Light Railway Preservation Trust is a charity, run largely by volunteers. The trustees are responsible
      for the personal information gathered through this website and review this policy each spring.

      ## The information we hold

      When you reserve seats, join the Trust or send us a question, we take your name, email address and, for members, a
      postal address. Fares are paid at the booking office, so we take no card details online. If you tell us about a
      disability so that we can have the ramp ready, we note it for that journey only.

      While you browse, we gather your IP address, the type of browser and device you are using, the town or region you
      are browsing from, and which pages you look at and how you move around them. Cookies allow one visit to be
      connected with the next. Now and then a short survey appears on screen, and we keep any answers you give.

      ## What we use it for

      We use it to hold your seats, post the members' journal, reply to you, and find out which parts of the website
      confuse people. Totals of visitors also go into our applications for grants.

      ## Who else sees it

      We do not share information about you with any other organisation, apart from the suppliers who work on our behalf
      to measure how this website is used, run its chat service and print our journal. They act under written contracts
      and may have only what the task calls for.

      Advertisers are not allowed to track you on this website. We do not swap supporter lists with other charities, and
      we will never sell your details.

      ## How long it is kept

      Reservations are deleted at the end of the running season. Membership records are kept for six years after a
      membership lapses. Information about the use of the website is kept for no more than eighteen months.

      ## If you are unhappy

      You can ask the Honorary Secretary for a copy of what we hold, or ask us to amend or erase it. Please allow a little
      time in winter, when the office is staffed only on Wednesdays. You also have the right to complain to the data
      protection regulator.
