# Session recording, on a host that only the tracker list ties to its owner.
listed: {owner: Heatlens Oy, category: site_analytics, policy: "http://heatlens.test/trust/visitors"}
pages:
  /rec.js:
    script: |
      fetch("http://in.hl-static.test/session", {method: "POST", body: innerWidth + "x" + innerHeight});
  /session: {file: empty}
