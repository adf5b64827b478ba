# A retargeting tracker with no policy, listing or registrant.
pages:
  /rt.js:
    cookie: zk=e27a9c40d61b48f59b03; Max-Age=63072000; Domain=zuvokk-px.test; Path=/
    script: |
      new Image().src = "http://t.zuvokk-px.test/b.gif?id=e27a9c40d61b48f59b03&loc=" +
        encodeURIComponent(location.href) + "&ref=" + encodeURIComponent(document.referrer);
  /b.gif: {file: pixel, cookie: 'zk=e27a9c40d61b48f59b03; Max-Age=63072000; Domain=zuvokk-px.test; Path=/'}
