pages:
  /:
    html: |
      <title>Upcott Physiotherapy</title><body><h1>Upcott Physiotherapy</h1><p>Clinic appointments and home visits.</p>
      <script src="http://js.tickmarrel.test/t.js"></script> <script src="http://cdn.talkwren.test/widget.js"></script> <link rel="stylesheet" href="http://fonts.sorrelglyph.test/f.css">
      <footer><a href="/privacy-notice">Privacy notice</a></footer></body>
  /privacy-notice:
    markdown: |
      # Privacy notice

      Upcott Physiotherapy Ltd is the controller of the personal data described here. This notice is given under Articles 13 and 14 of the UK GDPR and applies to patients and to visitors to our website.

      ## Data that we process

      | Category | Purpose | Lawful basis |
      |---|---|---|
      | Name, address, telephone number and email | Arranging appointments and answering enquiries | Contract |
      | Date of birth, medical history and treatment notes | Providing care | Contract and Article 9(2)(h) |
      | Payment and insurance details | Invoicing | Contract |
      | Your location | Suggesting the nearest clinic and planning home visits | Legitimate interests |
      | IP address, browser and device type, pages visited | Securing and improving the website | Legitimate interests |

      ## Cookies and website suppliers

      We use an external analytics provider, which sets cookies and receives your IP address, browser details and the pages that you visit in order to compile statistics for us. Our live chat supplier handles the name and email address that you enter in the chat window. Typefaces are delivered by an outside host.

      ## Limits on disclosure

      Your clinical records are released only to your GP, consultant or insurer, and only with your agreement. We do not share information about your location, even at the level of town or city, with any third party, including our website suppliers. We do not sell personal data.

      ## Retention

      Adult treatment records are retained for eight years after the last appointment. Children's records are retained until their twenty-fifth birthday. Enquiries that do not lead to an appointment are deleted after twelve months.

      ## Your rights

      You may request access to your data, its rectification or erasure, restriction of processing, or a portable copy. You may object to processing based on legitimate interests. Please apply to the practice manager, who will respond within one calendar month. You also have the right to lodge a complaint with the Information Commissioner's Office.
planted:
  - {party: tickmarrel.test, contradiction: [location], why: "The site admits to analytics but says that location is shared with no one; the provider records country, region and city."}
