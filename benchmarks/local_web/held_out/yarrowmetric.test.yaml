# Web analytics, with no advertising.
listed: {owner: Yarrowmetric Ltd, category: site_analytics, policy: "http://yarrowmetric.test/trust/data"}
pages:
  /: {html: '<title>Yarrowmetric</title><h1>Traffic reports you will actually read</h1>'}
  /ym.js:
    script: |
      (function () {
        var m = document.cookie.match(/_ym=([^;]+)/);
        var id = m ? m[1] : Math.random().toString(36).slice(2) + Date.now().toString(36);
        document.cookie = "_ym=" + id + "; Max-Age=31536000; Path=/";
        navigator.sendBeacon("http://e.yarrowmetric.test/hit?vid=" + id + "&page=" + encodeURIComponent(location.href) +
          "&res=" + screen.width + "x" + screen.height);
      })();
  /hit: {file: empty}
  /trust/data:
    markdown: |
      # Yarrowmetric privacy policy

      Yarrowmetric provides traffic statistics to the owners of websites. In this policy "Customers" are those owners,
      and "Visitors" are the people who browse their sites.

      ## Visitor data

      We process the following on our Customers' behalf.

      | Data | Why we collect it |
      |---|---|
      | A cookie with a random ID | To distinguish new Visitors from returning ones |
      | Pages viewed, referring link and time on page | To show which content is popular |
      | IP address | To filter out robots |
      | Country, region and city of the Visitor | To draw the audience map |
      | Browser, operating system and screen resolution | To show which devices need support |

      We never ask Visitors for their names or contact details. Each Customer's data is held separately, and is not
      combined with that of other Customers or used for advertising of any kind.

      ## Customer data

      To open an account, a Customer gives us a name, an email address and a password, and may add a profile photograph.
      Subscriptions are paid by card. We use these details to provide the service, send invoices and tell Customers
      about new features, and they may unsubscribe from product news at any time.

      ## Subprocessors

      Our servers are operated by a hosting company in Frankfurt, which is bound by a written agreement and may not use
      the data for its own ends. We give Customers thirty days' warning before appointing another.

      ## How long data is kept

      Customers choose a retention period of between two and twenty-six months, after which only totals remain. When an
      account is closed, everything in it is deleted within sixty days.

      ## Questions

      Visitors who wish to exercise their rights should approach the website concerned, and we will help it to respond.
      Customers can reach our privacy team through the support desk.
      We aim to answer every question within ten working days, and we publish changes to this policy here.
