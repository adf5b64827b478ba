pages:
  /:
    html: |
      <title>Wickerfen Choral Society</title><link rel="stylesheet" href="http://fonts.wyvernglyph.test/family.css">
      <h1>Tickets for our spring concert</h1><a href="/privacy.html">Data protection and privacy</a>
      <script src="http://js.vaultmere-pay.test/checkout.js"></script>
  /privacy.html:
    markdown: |
      # Data protection and privacy

      Wickerfen Choral Society is a registered charity run by volunteers. The committee adopted this policy to explain
      how we look after information about our singers, our audience and people who visit this website.

      ## Visiting the website

      We do not track visitors, and we do not allow other organisations to do so. The site carries no advertising and no
      analytics, and sets no cookies. Our web server notes your IP address and browser type for security reasons. The
      company that supplies our typeface also sees your IP address when your browser fetches it.

      ## Buying tickets or making a donation

      Payments are taken by Vaultmere, whose form appears on our pages. Vaultmere receives your card details, name,
      billing address and email address, and checks your IP address and browser to guard against fraud. The Society
      sees only your name, your email address and what you paid for. We use these to prepare the list for the door and
      to tell you if a concert is cancelled.

      ## Singing with us

      The membership secretary keeps each member's name, address, telephone number and voice part, together with a
      record of subscriptions paid and scores borrowed. Section leaders are given the telephone numbers of their own
      section so that they can pass on changes to rehearsals. Members' names are printed in concert programmes unless
      they ask otherwise.

      ## Other choirs and promoters

      We are sometimes asked to swap mailing lists with other musical groups. We always decline.

      ## Keeping and deleting records

      Audience lists are destroyed three months after each concert. Accounts and Gift Aid declarations must be kept for
      six years. Former members are removed from the register at the end of the following season.

      ## Whom to ask

      Please speak to the Honorary Secretary if you would like to see, amend or remove your details. The committee
      reviews this policy every second year.
planted: []
