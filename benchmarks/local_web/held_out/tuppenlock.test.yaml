# A payment form. Not a tracker.
pages:
  /: {html: '<title>Tuppenlock</title><h1>Card payments for small organisations</h1><a href="/privacy-policy">Privacy policy</a>'}
  /v2/form.js:
    script: |
      (function () {
        var f = document.createElement("iframe");
        f.src = "http://secure.tuppenlock.test/card";
        f.width = 360; f.height = 160;
        document.body.appendChild(f);
      })();
  /card: {html: '<form><input placeholder="Name on card"><input placeholder="Card number"><input placeholder="Email for receipt"><button>Pay</button></form>'}
  /privacy-policy:
    markdown: |
      # Tuppenlock Payments: Privacy Policy

      Tuppenlock Payments Limited is an authorised payment institution. Merchants embed our card form in their websites so that they need not handle card details themselves. This policy explains what happens to the information involved.

      ## If you are paying a merchant

      We collect your card number, expiry date and security code, and the amount of the payment. We also collect your name, billing address and email address, in order to verify the card and send a receipt. When the form loads we receive your IP address and browser type, which we use solely to prevent fraud.

      The form sets no cookies, and it cannot see what you do on the rest of the merchant's website. Nothing that we collect is used for marketing.

      We pass payment details to the card scheme and to the bank that issued your card. The merchant is told whether the payment succeeded, and is shown the last four digits of the card.

      ## If you are a merchant

      Money laundering regulations require us to identify the owners and directors of each merchant. When you apply for a merchant account we therefore ask for your date of birth, passport number and proof of address, and check them with a verification agency. We cannot open an account without them.

      ## Security and retention

      Card numbers are encrypted in transit and in storage, and our systems are independently assessed every year. Transaction records are kept for six years, as the law requires. Fraud prevention logs are deleted after ninety days.

      ## Your rights

      You may ask for a copy of your information or for mistakes to be corrected. We may have to refuse a request for erasure where we are obliged to keep a record. If you are unhappy with our answer, you may complain to the data protection regulator.
