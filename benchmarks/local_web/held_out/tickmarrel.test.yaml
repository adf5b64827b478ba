# Audience measurement, with no advertising.
listed: {owner: Tickmarrel BV, category: site_analytics}
pages:
  /: {html: '<title>Tickmarrel</title><h1>Website statistics you can read</h1><a href="/privacy">Privacy</a>'}
  /t.js:
    script: |
      (function () {
        var m = document.cookie.match(/(?:^|; )_tkm=([^;]+)/);
        var id = m ? m[1] : Math.random().toString(36).slice(2) + Date.now().toString(36);
        document.cookie = "_tkm=" + id + "; Max-Age=31536000; Path=/";
        navigator.sendBeacon("http://e.tickmarrel.test/hit?vid=" + id + "&url=" + encodeURIComponent(location.href) + "&ref=" + encodeURIComponent(document.referrer));
      })();
  /hit: {file: empty}
  /privacy:
    markdown: |
      # Privacy statement

      Tickmarrel BV, of Utrecht, provides website statistics. For the measurements made on our customers' websites we are a processor, and the customer is the controller. For customer accounts we are the controller.

      ## Visitors to our customers' websites

      Each time a page with our script is opened, we record the following.

      | Data | Reason |
      |---|---|
      | A cookie holding a random number | To distinguish new from returning visitors |
      | Pages viewed, referring page and length of visit | To show which content is read |
      | IP address | To filter out robots and duplicate hits |
      | Location (country, region and city) | To draw the visitor map |
      | Browser, operating system and device model | To show which devices need supporting |

      We do not receive the contents of forms. Our terms forbid customers to send us names, email addresses or anything about a person's health. Measurements from one customer are never combined with those from another, and we do not use them for advertising.

      ## Customers

      To open an account you provide your name, email address and company name. If you choose a paid plan, we also hold your billing address and bank account number. We send service announcements to the account owner, and a monthly newsletter to those who ask for it.

      ## Storage

      Our servers are in the Netherlands. Raw measurements are deleted after twenty-four months, or earlier if the customer chooses a shorter period. Only the engineers on duty have access, and each access is logged. We have no sub-processors other than the company that runs our data centre.

      ## Rights

      You have the right to see, correct and erase your data and to object to its use. If your request concerns a customer's website, we will forward it to that customer and help them to answer. You can also complain to the Dutch supervisory authority. This statement is reviewed every year, and earlier versions are available on request.
