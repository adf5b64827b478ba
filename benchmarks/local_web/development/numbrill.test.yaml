# Audience measurement only, with no advertising. It keeps its identifier in a first-party cookie and sends a beacon.
listed: {owner: Numbrill Software Ltd, category: site_analytics}
pages:
  /:
    html: |
      <title>Numbrill</title><h1>Know which pages earn their keep</h1><a href="/pricing">Pricing</a>
  /n.js:
    script: |
      (function () {
        var m = document.cookie.match(/(?:^|; )_nb=([^;]+)/);
        var id = m ? m[1] : "NB1." + Math.random().toString(36).slice(2, 14) + "." + Math.floor(Date.now() / 1000);
        document.cookie = "_nb=" + id + "; Max-Age=33696000; Path=/";
        navigator.sendBeacon("http://in.numbrill.test/collect?t=pageview&cid=" + id + "&dl=" +
          encodeURIComponent(location.href) + "&sr=" + screen.width + "x" + screen.height);
      })();
  /collect: {file: empty}
  /privacy-policy:
    markdown: |
      # Numbrill privacy policy

      Numbrill is a web analytics service. Site owners add a line of our code to their pages and get reports on how many
      people came and what they read. This policy has two halves, because we deal with two sorts of people.

      ## If you visited a site that uses Numbrill

      Our script stores a cookie containing a random visitor number, which is how we tell a returning reader from a new
      one. With each page view we collect the address of the page, the link that brought you there and how long you
      stayed. We also receive your IP address, along with the make of your browser, your operating system and the
      size of your screen.

      That is the full list. We don't look up your location, we don't know your name or email address, and we make no
      guesses about your age or gender. The visitor number is different on each site, so we cannot follow you from one
      of our customers to the next.

      The results are shown to the owner of the site that you visited. They are never used for advertising and never
      sold. Individual page views are deleted after fourteen months.

      ## If you have a Numbrill account

      When you sign up as a customer we ask for your name, work email address and a password. Paying customers also give
      us a billing address and card number. From time to time we invite customers to complete a product survey, and we
      keep the answers. Account records are held until six years after the account closes, for tax reasons.

      ## Where the data lives

      Everything is stored on servers that we rent in Ireland and is encrypted at rest. We would hand data to the
      authorities only on receipt of a binding order.

      ## Asking us about your data

      Visitors should start with the site concerned, since we act on its instructions. Customers can export or delete
      their data from the settings page. We announce material changes to this policy thirty days ahead.
