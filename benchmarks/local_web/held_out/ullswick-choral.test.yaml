pages:
  /:
    html: |
      <title>Ullswick Choral Society</title><body><h1>Ullswick Choral Society</h1><p>Book now for our spring Requiem.</p>
      <link rel="stylesheet" href="http://fonts.sorrelglyph.test/f.css"> <script src="http://js.tuppenlock.test/v2/form.js"></script>
      <footer><a href="/privacy">Privacy statement</a></footer></body>
  /privacy:
    markdown: |
      # Privacy statement

      Ullswick Choral Society is a registered charity run by volunteers. The committee is responsible for the information that the Society holds about its singers, its audience and those who visit this website.

      ## Buying a ticket or making a donation

      We ask for your name, postal address and email address. Card payments are taken by our payment processor, whose form appears on our page. The processor receives your card details, name, billing address and email address directly, and we never see the full card number. If you make a Gift Aid declaration, we pass it to the tax authority.

      ## Singing with us

      The membership secretary keeps a list of members' names, telephone numbers and voice parts, and the librarian notes who has borrowed which score. Section leaders are given the numbers of their own singers, so that they can ring round if a rehearsal is cancelled.

      ## Visiting the website

      We do not use analytics or advertising services, and no third party tracks you on this site. We set no cookies. Our web host, the service that supplies our typeface and the payment processor each necessarily receive your IP address and browser type when a page loads. They use these only to deliver their part of the page and keep it secure.

      ## Hearing from us

      We send about five emails a year to people who have asked to be told of concerts. Each has an unsubscribe link at the foot. We will never sell the list, or lend it to other choirs or promoters.

      ## Keeping and deleting

      Ticket records are deleted two years after the concert. Financial records are kept for six years. Printed programmes, which list the performers, are deposited permanently with the county archive.

      To see or correct what we hold, please write to the Honorary Secretary or speak to any committee member during the interval.
planted: []
