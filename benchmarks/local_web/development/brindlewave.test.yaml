# An ad network. Its tag sets an identifier, reports the page, and loads an identity partner's script.
listed: {owner: Brindlewave Media Inc., category: advertising, policy: "http://www.brindlewave.test/trust/services-privacy"}
pages:
  /:
    html: |
      <title>Brindlewave</title><h1>Every impression, better placed</h1>
      <footer><a href="/trust/services-privacy">Services Privacy Statement</a></footer>
  /bw.js:
    cookie: bwid=d94b17e6a03c48f5b2; Max-Age=34128000; Domain=brindlewave.test; Path=/
    script: |
      (function () {
        new Image().src = "http://ev.brindlewave.test/imp?bwid=d94b17e6a03c48f5b2&loc=" +
          encodeURIComponent(location.href) + "&cb=" + Date.now();
        var s = document.createElement("script");
        s.src = "http://id.ossomatch.test/link.js?src=bw";
        document.head.appendChild(s);
      })();
  /imp: {file: pixel}
  /trust/services-privacy:
    markdown: |
      # Services Privacy Statement

      Brindlewave Media Inc. supplies technology that decides which advertisement appears on a web page and measures
      whether it worked. Websites that install our tag are our "Partners". This Statement is addressed to people who
      visit Partner websites ("End Users"), except for section 6.

      ## 1. What we receive from End Users

      Each time a Partner page calls our servers, Brindlewave collects:

      - a random identifier stored in a cookie on your browser;
      - your IP address and, on phones, the mobile advertising ID;
      - browser version, operating system, screen size and language setting;
      - the URL being viewed, the referring URL, and your interactions with the ads shown;
      - your geographic location, accurate to about the level of a ZIP code.

      Our tag has no access to your name, email address or telephone number. We do not collect information about
      medical conditions, and our contracts forbid Partners to send it.

      ## 2. Purposes

      Activity observed on different Partner websites is joined together so that the advertising you see reflects what
      you appear to be interested in. The same records let us cap how frequently a campaign is shown, attribute a sale
      to an advertisement, and filter out robots.

      ## 3. Recipients

      Cookie identifiers, IP addresses and page URLs are passed to the advertisers that bid for an impression and to
      identity resolution companies, whose code our tag may load. Under certain state laws this counts as a "sale".
      Records may also be produced in response to valid legal process.

      ## 4. Retention

      Event-level records are kept for 395 days, after which only totals remain.

      ## 5. Opting out

      We honor the Global Privacy Control. You can also switch off personalized advertising in our preference center;
      the choice applies to one browser and has to be repeated on others.

      ## 6. Clients and job applicants

      People who sign a contract with us on behalf of a Partner give us their work email, bank account details and
      taxpayer identification number so that we can pay them. Applicants for jobs may volunteer their gender and
      ethnicity. None of this is combined with End User records.
