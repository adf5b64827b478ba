planted:
  - party: hl-static.test
    contradiction: [tracking]
    gap: [online_activities, ip_and_device_ids, computer_information, location, cookies]
    why: The only exception to its promise is the law, and it says nothing of what a website collects.
  - party: zaehlwerk.test
    contradiction: [tracking]
    why: A counting pixel with a cookie. Its German policy says nothing that can be compared.
pages:
  /:
    html: |
      <title>Hollow Oak Physiotherapy</title><h1>Book an appointment</h1>
      <img src="http://c.zaehlwerk.test/z.gif?site=4411" alt="">
      <script>
        setTimeout(() => document.body.append(
          Object.assign(document.createElement("script"), {src: "http://hl-static.test/rec.js"})), 1200);
      </script>
      <a href="/patients/your-information">Privacy statement</a>
  /patients/your-information:
    markdown: |
      # Privacy statement for patients and website visitors

      Hollow Oak Physiotherapy respects the confidence that you place in us. This statement applies to the clinic and to
      this website, and explains what we hold about you and why.

      ## What we ask for

      When you book an appointment, we collect your name, telephone number and date of birth. At your first visit your
      physiotherapist will take a medical history, and will add notes on your symptoms and treatment at each visit
      afterwards. If you pay by card, we keep a receipt that shows the last four digits of the card number.

      ## Why we need it

      We use your information to assess and treat you safely, to remind you of appointments, and to keep the clinical
      records that our professional body requires. We cannot treat you without it.

      ## Confidentiality

      We do not disclose any personal information about our patients or the visitors to this website to third parties,
      except where required by law. If you would like your doctor or your insurer to have a report, we will give it to
      you in a sealed envelope so that you can deliver it yourself.

      ## How records are protected

      Clinical notes are stored in an encrypted system to which only treating staff have access. Reception staff can see
      the diary but not the notes. Everyone who works here has signed a confidentiality agreement.

      ## How long they are kept

      We keep adult records for eight years after the last appointment, and then destroy them securely.

      ## Your rights

      You are entitled to a copy of your record, free of charge, within one month of asking. If something in it is wrong,
      we will add a correction. Should you be unhappy with the way that we have handled your information, please speak
      to the practice manager, who will reply in writing within ten working days.
