# A font host.
pages:
  /:
    html: <h1>Glyphyard</h1><p>Open fonts, served fast.</p><a href="/about/privacy">Privacy policy</a>
  /css:
    css: |
      @font-face { font-family: Larch; src: url(http://static.glyphyard.test/larch.woff2); }
      body { font-family: Larch, serif; }
  /larch.woff2: {file: font}
  /about/privacy:
    markdown: |
      # Glyphyard privacy policy

      Glyphyard is a foundation that hosts openly licensed typefaces. Any website may link to them free of charge. This
      policy takes the form of the questions that we are asked most often.

      ## What happens when a page loads one of your fonts?

      Your browser asks our server for a style sheet and then for a font file. As with any request on the web, we
      receive your IP address and your browser type. We need the first in order to reply, and the second to choose a
      file format that your browser understands. We store both in a server log to protect the service from abuse.

      ## Do you follow me around the web?

      No. We do not set cookies, and we do not build profiles. The files are cached by your browser for a year, so most
      page views never reach us at all.

      ## How long are the logs kept?

      They are deleted after seven days. Before that we count the number of downloads for each typeface, and we publish
      those totals so that designers can see how their work is used.

      ## Do you pass anything on?

      We do not sell or share the logs. The only exception would be a valid order from a court, and we have never
      received one.

      ## What if I contribute a typeface?

      When you register as a designer, we collect your name and email address so that we can credit you and write to
      you about your submission. You may remove them at any time by closing the account.

      ## What if I donate?

      Donations are handled by our bank, on its own website and under its own terms.

      ## How do you keep things safe?

      All connections are encrypted, and two volunteers have access to the servers.

      ## Will this policy change?

      Rarely. The history of this page is public, and the board must approve each edit.
