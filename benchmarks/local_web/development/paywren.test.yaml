# A payment processor. Its frame sets a cookie against fraud.
pages:
  /:
    html: <h1>Paywren</h1><a href="/terms">Terms</a> <a href="/legal/privacy">Privacy Policy</a>
  /v3/checkout.js:
    script: |
      const frame = document.createElement("iframe");
      frame.src = "http://pay.paywren.test/card?origin=" + encodeURIComponent(location.href);
      document.body.append(frame);
  /card:
    cookie: wren_device=51be8d07a4f3c962; Max-Age=31536000
    html: <label>Card number <input></label>
  /legal/privacy:
    markdown: |
      # Paywren Privacy Policy

      Paywren Payments Limited is an authorised payment institution. Shops embed our checkout form so that card details
      go to us rather than to them. This Policy applies to you as a shopper who uses that form.

      ## Information we collect

      **Transaction information.** When you pay, we collect your credit card number, its expiry date and the amount of
      the purchase in order to process the payment. We also collect your name, billing address and email address, which
      we use to verify the card and send your receipt.

      **Device information.** When the form loads, we collect your IP address, browser type and operating system to
      detect and prevent fraud. We set a cookie for the same security purpose, so that a device which has been used
      with stolen cards can be recognised.

      ## How we use information

      We use information to carry out payments and refunds, to resolve disputes, to keep our systems secure, and to meet
      our obligations under the laws against money laundering. Decisions to decline a payment may be automated. You may
      ask for such a decision to be reviewed by a person.

      ## How we share information

      We share your payment information with your bank and the card network in order to complete the transaction. The
      shop is told whether the payment succeeded. We disclose records to regulators and law enforcement when we are
      legally obliged to do so. We do not sell personal information, and we do not use it for advertising.

      ## Security

      Card numbers are encrypted when they are sent and when they are stored. Our systems are assessed each year by an
      independent auditor.

      ## Retention

      We retain transaction records for six years, as financial regulation requires.

      ## Your rights

      You may ask to see or correct the information that we hold, and to have it erased once the retention period has
      passed. Complaints may be made to our data protection officer or to the supervisory authority.
