# A payment form. Not a tracker.
registrant: {name: Vaultmere Payments Ltd, email: compliance@vaultmere-pay.test}
pages:
  /: {html: '<title>Vaultmere</title><h1>Card payments for small businesses</h1><a href="/legal/privacy">Privacy</a>'}
  /checkout.js:
    script: |
      (function () {
        var f = document.createElement("iframe");
        f.src = "http://pay.vaultmere-pay.test/form"; f.width = 360; f.height = 160;
        document.body.appendChild(f);
      })();
  /form: {html: '<form><label>Card number <input name="card"></label><label>Email <input name="email"></label><button>Pay</button></form>'}
  /legal/privacy:
    markdown: |
      # Vaultmere Payments: Privacy Policy

      Vaultmere Payments Ltd is an authorised payment institution. Businesses and charities ("Merchants") embed our
      payment form in their websites. This Policy applies to persons who use those websites ("Payers") and, separately,
      to the Merchants themselves.

      ## Payers

      When you make a payment through our form, we collect your card number, its expiry date and the amount paid,
      together with your name, email address and billing address. When the form is displayed we also collect your IP
      address and browser type, solely in order to detect fraudulent transactions.

      The form does not set cookies and cannot see what you do elsewhere on the Merchant's website. Payer information is
      never used for marketing.

      We transmit your payment details to the card scheme and to the bank that issued your card, so that the payment may
      be authorised. The Merchant is told whether it succeeded and receives the last four digits of the card only.

      ## Merchants

      The law requires us to verify those for whom we handle money. We therefore collect from each Merchant's directors
      their date of birth, nationality and passport number, as well as the bank account to which funds are to be
      settled. These details may be checked with credit reference agencies and against sanctions lists.

      ## Retention

      Records of transactions are retained for five years from the end of the relationship with the Merchant, as
      anti-money-laundering regulations prescribe. We cannot erase them sooner, even on request.

      ## Safeguards

      Card numbers are encrypted on receipt and stored in a segregated environment that is audited annually by a
      qualified assessor. Employees are vetted before being granted access.

      ## Enquiries

      Requests for access or rectification should be addressed to the Compliance Officer at our registered office.
      Questions about goods or refunds should be put to the Merchant.
      We will acknowledge each request within five working days of receiving it.
