# A font host. Not a tracker.
listed: {owner: Serifdock Type Cooperative, category: hosting, policy: "http://serifdock.test/privacy.html"}
pages:
  /:
    html: |
      <title>Serifdock</title><h1>Web fonts from independent foundries</h1><a href="/privacy.html">Privacy</a>
  /kit.css:
    css: |
      @font-face { font-family: "Dock Text"; src: url("http://files.serifdock.test/dock-text.woff2"); }
      body { font-family: "Dock Text", serif; }
  /dock-text.woff2: {file: font}
  /privacy.html:
    markdown: |
      # Privacy at Serifdock

      Serifdock is a cooperative of type designers. We host our members' typefaces and deliver them to websites that have
      taken out a licence. If you are reading this because you noticed our name in your browser's network panel, the
      first section is the one for you.

      ## Readers of websites that use our fonts

      To send you a font, our server has to know where to send it and which file format will work. It therefore receives
      your IP address and your browser type and version. These are written to a log, which is used to fend off abuse
      and is wiped after seven days.

      We set no cookies. We do not record which pages you read, we do not work out your location, and we have no means
      of recognising you from one day to the next. Licences are billed by a single running total of downloads for each
      kit, which contains nothing about any individual.

      The logs are not sold, lent or shown to anybody outside the cooperative, unless a court obliges us to produce them.
      So far, none has.

      ## Licence holders

      If you buy a licence from us, we keep your name, email address, invoicing address and payment details, because we
      need them to perform the contract. The licence holders' dashboard on our own website uses a session cookie to
      keep you signed in. Invoices are retained for ten years, as accounting law demands.

      ## Member foundries

      Designers who join the cooperative provide bank details and a tax number so that royalties can be paid each
      quarter. Their public biographies appear in our catalogue at their request.

      ## Your rights

      Anyone may ask what we hold about them and have it corrected or erased. Write to the secretary of the cooperative,
      who will reply within a month. This page was approved by the members at the annual meeting, and can be changed
      only in the same way.
