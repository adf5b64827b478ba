# A payment processor. Not a tracker, and not listed.
registrant: {name: Tillmarrow Payments Ltd, email: domains@tillmarrow.test}
pages:
  /:
    html: |
      <title>Tillmarrow</title><h1>Take cards by teatime</h1><footer><a href="/privacy">Privacy notice</a></footer>
  /v1/checkout.js:
    script: |
      (function () {
        var f = document.createElement("iframe");
        f.title = "Secure card entry";
        f.src = "http://secure.tillmarrow.test/v1/fields";
        document.body.appendChild(f);
      })();
  /v1/fields:
    cookie: tm_session=e7a2c940f1b6; Path=/v1; HttpOnly
    html: |
      <form><label>Card number <input name="pan"></label><label>Expiry <input name="exp"></label><button>Pay</button></form>
  /privacy:
    markdown: |
      # Tillmarrow Privacy Notice

      Tillmarrow Payments Ltd is an authorised payment institution. Businesses ("Merchants") place our card form on
      their websites so that they can be paid without handling cards themselves. This Notice distinguishes between
      the people who use that form ("Payers") and the Merchants.

      ## Part A: Payers

      A.1 When you pay a Merchant, we collect your card number, its expiry date and security code, and the amount of the
      transaction. We also collect your name, email address and billing address, in order to verify the card and issue
      a receipt.

      A.2 When the form is displayed, we collect your IP address and information about your browser and operating system,
      and we place a session cookie. These are used solely to secure the payment and to prevent fraud. The cookie is
      removed when the browser is closed.

      A.3 We disclose payment details to the card scheme, to the bank that issued your card and to our acquiring bank,
      each of which must have them to complete the transaction. The Merchant is told whether the payment succeeded.

      A.4 We do not monitor your browsing on the Merchant's website, and nothing that we learn about Payers is used for
      marketing, advertising or audience measurement.

      ## Part B: Merchants

      B.1 Anti-money-laundering law requires us to identify the owners and directors of each Merchant. From those
      individuals we collect date of birth, nationality, and a passport or national insurance number, which we check with
      an identity verification agency.

      B.2 We record how Merchants' staff use the merchant dashboard, for audit purposes.

      ## Part C: General

      C.1 Transaction records are retained for five years after the payment. Card numbers are held in encrypted form, and
      security codes are discarded immediately after authorisation.

      C.2 We report suspected financial crime to the competent authorities and may be prohibited from telling you so.

      C.3 Requests to exercise data protection rights should be addressed to our Data Protection Officer at the
      registered office.
