pages:
  /:
    html: |
      <title>Sedgecombe Seeds</title><body><h1>Sedgecombe Seeds</h1><p>Open-pollinated vegetables for northern gardens.</p>
      <link rel="stylesheet" href="http://fonts.sorrelglyph.test/f.css"> <script src="http://cdn.sparvane-media.test/tag.js"></script>
      <footer><a href="/privacy">Privacy</a></footer></body>
  /privacy:
    markdown: |
      # Your privacy

      We're a family seed business with four people and one elderly dog. We wrote this page ourselves, and have tried to keep it short enough to read over a cup of tea.

      ## What we ask for

      When you order, we need your name, delivery address and email address. A phone number is optional, but it helps if a sack of potatoes goes astray. We send an invoice with the parcel and you pay by bank transfer, so your account details appear on our statement. If you ask for the spring catalogue, we'll keep posting it until you tell us to stop.

      ## What the website picks up

      Our server keeps a log of the pages that are requested, with the IP address and the kind of browser that asked for them. We look at it when something breaks. A cookie remembers what is in your basket, so that you can go and measure the bed and come back.

      ## Other companies

      There are no third-party trackers on this website, and we don't let advertising or analytics companies watch what you do here. The lettering comes from a font service, and the postal carrier sees the label on your parcel. Our accountant goes through the books once a year. We have never sold or swapped our mailing list, although other catalogues do ask.

      ## How long we hang on to things

      Orders stay on file for six years because the tax office says so. It also means that we can tell you the name of that bean you liked three summers ago. Server logs are cleared each month.

      ## If you want something changed

      Drop us a line and we'll send you what we have, fix it, or delete whatever we are allowed to delete. Between February and April we are packing from dawn to dusk, so please give us a week or two to answer.
planted:
  - {party: sparvane-media.test, contradiction: [tracking], gap: [location, demographic, user_profile], why: "The site denies third-party trackers but loads an ad network, whose location, age and gender, and interest profiles it never mentions."}
  - {party: ulq4-match.test, contradiction: [tracking], why: "An identifier-matching tracker loaded by the ad network, despite the denial. It has no policy."}
