# An advertising identifier-matching tracker with no policy, listing or registrant.
pages:
  /sync:
    cookie: mid=c52b8e17f0a94d63b7e1; Max-Age=63072000; Domain=ulq4-match.test; Path=/
    redirect: http://x.ulq4-match.test/set?mid=c52b8e17f0a94d63b7e1
  /set: {file: pixel}
