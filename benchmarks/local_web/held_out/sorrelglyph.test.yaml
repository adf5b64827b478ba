# A font host. Not a tracker.
listed: {owner: Sorrelglyph Fonts, category: hosting}
pages:
  /: {html: '<title>Sorrelglyph</title><h1>Open fonts, served quickly</h1><a href="/privacy.html">Privacy</a>'}
  /f.css:
    css: |
      @font-face { font-family: "Sorrel Sans"; src: url("http://static.sorrelglyph.test/sans.woff2"); }
      body { font-family: "Sorrel Sans", sans-serif; }
  /sans.woff2: {file: font}
  /privacy.html:
    markdown: |
      # Sorrelglyph privacy questions

      Sorrelglyph serves openly licensed typefaces to any website that wants them. This page is our privacy policy, arranged around the questions that we are asked most often.

      ## What do you receive when I visit a site that uses your fonts?

      Your browser asks our server for a stylesheet and one or more font files. With that request we receive your IP address and your user agent, which names your browser and operating system. We need the first to send the files back and the second to pick a format that will display properly.

      ## Do you track me?

      No. We do not use cookies, we do not log the page that you were reading, and we do not look up where you are. There is no advertising or analytics side to our work. The service is paid for by a foundation grant and by sponsors, who receive no data in return.

      ## How long do you keep the logs?

      Three days. That is long enough for us to investigate an outage or block a machine that is flooding the service. After that, all that remains is a count of how many times each typeface was downloaded.

      ## Who else sees them?

      Nobody apart from our two system administrators. We own our servers. If a court ordered us to hand over whatever logs we had at the time we would comply, and would say so in our yearly report if permitted.

      ## What if I contribute a typeface?

      Designers who register a contributor account give us a name and email address, so that we can credit them and pass on bug reports. The account can be closed at any time.

      ## Will this change?

      If it does, we will announce it on our home page at least sixty days beforehand and keep the previous version available.
