pages:
  /:
    html: |
      <title>Undercliff Lodges</title><body><h1>Undercliff Lodges</h1><p>Seven timber cabins above the bay.</p>
      <script src="http://connect.trovinka.test/events.js"></script> <script src="http://js.tickmarrel.test/t.js"></script> <script src="http://js.tuppenlock.test/v2/form.js"></script>
      <footer><a href="/privacy-policy">Privacy policy</a></footer></body>
  /privacy-policy:
    markdown: |
      # Guest and website privacy policy

      Undercliff Lodges respects the privacy of everyone who stays with us or browses our website. Please read this policy together with our booking conditions.

      ## Information we hold

      When you make a reservation we take the lead guest's name, home address, email address and mobile number, and the dates of the stay. Your card details and billing contact details are collected by our payment provider in order to take the deposit and the balance. Overseas guests are asked for a passport number on arrival, as the law requires.

      When you browse the website, we collect your IP address, the type of browser and device that you use, and the pages that you look at.

      ## Why we use it

      - To confirm your booking and send arrival instructions
      - To take payment and return your damage deposit
      - To post back anything that you leave behind
      - To keep the website working well

      ## Cookies and statistics

      Cookies hold your chosen dates while you compare lodges. We also use a statistics company, which sets its own cookie and counts visits on our behalf, so that we know which pages are popular. It is not allowed to use the results for any other purpose.

      ## Advertising

      Most of our guests come by recommendation. We never share information about you or your visit with advertisers or advertising networks, and we do not permit them to place tracking pixels on this website. We will send you our own late-availability offers only if you tick the box when booking.

      ## Keeping your information

      Booking records are stored securely for six years and then destroyed. The guest register is kept for twelve months. Only the owners and the reception manager have access to them.

      ## Contacting us

      You are entitled to a copy of the information that we hold about you, and to have errors put right. Please write to the owners at reception. We aim to reply within twenty-eight days.
planted:
  - {party: trovinka.test, contradiction: [tracking], gap: [social_media], why: "The site denies advertisers' pixels but loads one, which also collects social account details that the site never mentions."}
  - {party: tickmarrel.test, gap: [location], why: "Statistics are admitted and the denial concerns advertisers only, but location is never mentioned."}
