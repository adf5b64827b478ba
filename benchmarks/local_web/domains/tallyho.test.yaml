# Analytics. Its home page has no link, so the policy is found at a usual path.
pages:
  /:
    html: <h1>Tallyho</h1><p>Simple numbers for your website.</p>
  /t.js:
    script: |
      document.cookie = "_tally=v1.48213377590; max-age=63072000";
      navigator.sendBeacon("http://in.tallyho.test/hit", JSON.stringify({cid: "48213377590", page: location.href}));
  /hit: {file: empty}
  /privacy:
    markdown: |
      # Privacy at Tallyho

      Hello! Tallyho makes analytics for people who run websites. You are probably here because a site that you visited
      uses us, so we will start with that.

      ## When you visit a site that uses Tallyho

      Our script sets a cookie so that we can tell a new visitor from a returning one. We collect the pages you view,
      the links you click and how long you stay, and we turn that into statistics for the owner of the site. We also
      log your IP address, your browser type and your screen resolution for the same analytics reports.

      That is the whole list. We do not know who you are, and we do not try to find out.

      ## What we do with it

      We add it all up. The site's owner sees charts: how many people came, which articles were popular, and where
      people gave up. Each site's numbers are kept apart from every other site's. We never sell them, and we do not use
      them for advertising.

      ## If you are a customer

      When you sign up for an account we ask for your name and email address, and we use them to send you your weekly
      report and the occasional product update. You can turn those off in your settings.

      ## Who else sees it

      Our servers are rented from a hosting company, which is bound by contract to leave the contents alone. If a court
      orders us to hand something over, we will comply, and we will tell the customer concerned if we are allowed to.

      ## How long we keep it

      Raw records are deleted after 25 months. Totals are kept for as long as the customer stays with us.

      ## Saying no

      Any content blocker will stop our script, and the site will work just as well without it. If we change this page
      in a way that matters, we will say so at the top.
