# A retargeting tracker with no home page, policy, listing or registrant.
pages:
  /a/l.js:
    cookie: vq=0af63d81c7e54b29f3d6; Max-Age=47304000; Domain=vq7-edge.test; Path=/
    script: |
      (function () {
        var i = document.createElement("img");
        i.width = i.height = 1;
        i.src = "http://r.vq7-edge.test/a/p?v=0af63d81c7e54b29f3d6&h=" + encodeURIComponent(location.href) +
          "&r=" + encodeURIComponent(document.referrer) + "&tz=" + new Date().getTimezoneOffset();
        document.documentElement.appendChild(i);
      })();
  /a/p:
    cookie: vq=0af63d81c7e54b29f3d6; Max-Age=47304000; Domain=vq7-edge.test; Path=/
    file: pixel
