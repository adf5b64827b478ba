# A social network's advertising pixel.
listed: {owner: Trovinka Inc., category: advertising}
registrant: {name: Trovinka Inc., email: domains@trovinka.test}
pages:
  /: {html: '<title>Trovinka</title><h1>Share what you find</h1><a href="/about/data">Privacy Policy</a>'}
  /events.js:
    script: |
      (function () {
        var id = "tv.1." + Date.now() + "." + Math.floor(Math.random() * 1e10);
        document.cookie = "_tvp=" + id + "; Max-Age=7776000; Path=/";
        new Image().src = "http://px.trovinka.test/tr?ev=PageView&tvp=" + id + "&dl=" + encodeURIComponent(location.href);
      })();
  /tr:
    cookie: tvid=9d04f7b2e6c1438a85fe; Max-Age=31536000; Domain=trovinka.test; Path=/
    file: pixel
  /about/data:
    markdown: |
      # Trovinka Privacy Policy

      Trovinka is a place to share the things you find. Ads keep it free. We want you to understand what we learn about you, both here and elsewhere on the web.

      ## When you visit other websites

      Businesses add the Trovinka Pixel to their sites to measure their ads and reach people who have shown an interest. It works whether or not you have an account with us. Through the Pixel, we receive the pages you visit and the buttons you click, your IP address, and details of your browser and operating system. We also set and read cookies.

      When you type your email address or phone number into a form on one of those sites, the Pixel collects a hashed copy. We also collect your social media username and account ID, if you're signed in to a social account with us in the same browser. These help us connect your visit with an ad you saw earlier.

      The Pixel doesn't collect card numbers or your location.

      ## When you create a Trovinka account

      Members give us a name, a date of birth and a password when they register. We store the posts and messages that members write in the app, and members can choose to tag a post with a place.

      ## What we do with it

      We use information to choose which ads to show, to tell businesses how well their ads worked, and to keep our community safe. Businesses receive reports in the form of totals. We respond to legal requests when we believe in good faith that the law requires it.

      ## Your controls

      You can disconnect activity from other websites in Settings, or use our opt-out form if you aren't a member. Pixel events are kept for up to two years. We'll let you know before we make significant changes to this policy.
