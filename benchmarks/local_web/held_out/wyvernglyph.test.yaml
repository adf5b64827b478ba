# A font host. Not a tracker.
pages:
  /: {html: '<title>Wyvernglyph</title><h1>Fast, hosted typefaces</h1><a href="/privacy.html">Privacy statement</a>'}
  /family.css:
    css: |
      @font-face { font-family: "Wyvern Sans"; src: url("http://static.wyvernglyph.test/sans.woff2"); }
      body { font-family: "Wyvern Sans", sans-serif; }
  /sans.woff2: {file: font}
  /privacy.html:
    markdown: |
      # Privacy statement

      Wyvernglyph hosts typefaces for use on the web. The service has been designed to need as little information as
      possible, and this statement sets out the little that remains.

      ## When a website loads one of our fonts

      Your browser asks our servers for a style sheet and one or more font files. In answering that request we collect
      your IP address, which we keep for forty-eight hours in order to protect the network against overload. Nothing
      else from the request is retained.

      Font requests are served without cookies. We keep no record of your browsing, and we do not use the service for
      analytics or advertising. The files are cached by your browser for up to a year, so most of the time no request
      reaches us at all.

      ## When you purchase a plan

      Designers and agencies who purchase a plan register with a name, an email address and a billing address. Their card
      details are held by our bank. We use these records to issue licences, to collect fees and to give notice when a
      typeface is updated or withdrawn. They are kept for seven years after the last invoice.

      ## Who else sees information

      Our machines stand in rented data centres in Sweden and Canada. The operators supply power and connectivity and
      have no access to the disks, which are encrypted. We would release information to a public authority only after
      our lawyers had confirmed that the demand was valid.

      ## Rights and complaints

      You may ask for a copy of any information that we hold about you, or for its deletion. Given how briefly the logs
      are kept, there will usually be nothing to send. If our answer does not satisfy you, you may take the matter to
      your national data protection authority. This statement is reviewed every spring.
