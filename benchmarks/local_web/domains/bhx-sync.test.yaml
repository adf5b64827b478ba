# An exchange's matching host. It has no home page, so only its registrant leads to a policy.
registrant: {name: BidHarbor Exchange B.V., email: domains@bidharbor.test}
pages:
  /match: {file: pixel, cookie: "bh=d90b17f4c6e2a853; Max-Age=15552000"}
