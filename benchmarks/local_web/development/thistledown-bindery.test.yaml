# Consistent: a firm denial of tracking, on a site that loads only a font host and a payment processor.
planted: []
pages:
  /:
    html: |
      <title>Thistledown Bindery</title><link rel="stylesheet" href="http://use.serifdock.test/kit.css">
      <h1>Hand-sewn notebooks</h1><p>Quarter cloth, marbled boards, 160 pages.</p>
      <script src="http://js.tillmarrow.test/v1/checkout.js"></script>
      <footer><a href="/repairs">Book repairs</a> <a href="/pages/privacy">Privacy</a></footer>
  /pages/privacy:
    markdown: |
      # How we look after your details

      We are two bookbinders and a very old guillotine. We ask for as little about you as we can get away with while still
      putting a parcel through your door.

      ## No tracking

      We do not use analytics or advertising services, and no third party tracks you on this website. We don't share
      your browsing history with anyone, and we don't sell anything about you. If we want to know how you found us, we
      will ask you at a craft fair.

      ## When you order

      We need your name, your postal address and an email address for the dispatch note. The address goes on the label,
      so the postal service sees it too.

      Card payments are handled by Tillmarrow, whose form appears on our pages. Your card number goes straight to them,
      along with your name, email and billing address, and we never see the number ourselves. To guard against fraud they
      also check your IP address and browser details, and set a cookie that disappears when you close the browser.

      ## When you only look

      Our web server notes your IP address and browser type, as all servers do, and forgets them after a fortnight. The
      lettering on the site is delivered by a type cooperative, which sees the same two things when it sends the font.
      We have one cookie of our own, for your basket.

      ## Repairs and commissions

      If you send us a family book to mend, we photograph it before and after for our records. We won't publish the
      pictures without your permission, and we do our best not to read the diaries.

      ## How long we keep things

      Order records stay in our accounts for six years, because the tax office insists. Correspondence about a commission
      is kept for as long as our guarantee lasts, which is ten years, unless you would prefer us to delete it sooner.

      ## Asking us

      You are entitled to see what we hold about you and to have mistakes corrected. Write to the workshop and one of us
      will answer once the glue has been washed off.
