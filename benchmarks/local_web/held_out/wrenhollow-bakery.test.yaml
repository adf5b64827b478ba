pages:
  /:
    html: |
      <title>Wrenhollow Bakery</title><link rel="stylesheet" href="http://fonts.wyvernglyph.test/family.css">
      <h1>Sourdough, baked before dawn</h1><p>Order by Thursday and collect on Saturday.</p><a href="/privacy">Privacy</a>
      <script src="http://cdn.yarrowmetric.test/ym.js"></script>
  /privacy:
    markdown: |
      # Our privacy promise

      We're a family bakery, and we would rather spend our time on bread than on paperwork. Still, you deserve to know
      what happens to your details, so we have written it down as simply as we can.

      ## When you order

      We ask for your name, phone number and email address. We use them to label your bag and to let you know if the
      ovens have let us down. You pay at the counter when you collect, so the website never asks for a card.

      ## When you just look around

      Like most websites, ours keeps a log. It shows your IP address, which browser you used and which pages you opened.
      Tom looks at it when something breaks, and it clears itself every month. We use a cookie to remember what is in
      your basket.

      There are no third-party analytics or advertising trackers on this website. Nobody is looking over your shoulder
      while you choose between the rye and the spelt. Our lettering comes from a font service, which only sends your
      browser the typeface.

      ## The Friday letter

      If you tick the box, we'll email you once a week with the specials. We write and send it ourselves. Reply with the
      word "stop" and we will take you off the list the same day, with no hard feelings.

      ## How long we keep things

      Orders stay in the system for a year, mostly so that we know how many hot cross buns to make next Easter. After
      that they are deleted. Paper order slips are shredded at the end of each week.

      ## If you want to see or change anything

      Come into the shop or drop us a line, and ask for Marian. She will show you what we have, correct it or delete it.
      If we ever change the way we do things, we'll update this page first.
planted:
  - {party: yarrowmetric.test, contradiction: [tracking], gap: [location], why: "The site denies third-party analytics, and never mentions location, which the party collects."}
