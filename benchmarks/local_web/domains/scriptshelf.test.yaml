# A script host with no policy, behind a load balancer that sets a cookie.
pages:
  /:
    html: <h1>Scriptshelf</h1><p>Open-source libraries, mirrored.</p>
  /libs/carousel/2.4.1/carousel.min.js:
    cookie: AWSALB=Zk29x81hQw7Lp03b; Max-Age=604800
    script: window.carousel = function () {};
