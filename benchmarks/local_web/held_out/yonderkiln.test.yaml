pages:
  /:
    html: |
      <title>Yonderkiln</title><h1>Evening pottery classes</h1><a href="/privacy">Privacy questions</a>
      <script src="http://cdn.vistraplay.test/rec.js"></script><script src="http://app.yodelnook.test/widget.js"></script>
  /privacy:
    markdown: |
      # Privacy policy: your questions answered

      Yonderkiln is a community pottery studio. These are the things that students most often ask us about their
      information.

      ## What do you need from me to book a class?

      Your name, an email address and a mobile number. We use them to confirm your place, to warn you if a tutor is away
      and to tell you when your pots are out of the kiln. Fees are paid at the studio on the first evening.

      ## Does the website use cookies?

      Yes. One keeps the chat box working. Another belongs to an outside analytics service, which shows us which pages
      people visit and where they click, so that we can make the timetable easier to use. You can turn cookies off and
      the timetable will still work.

      ## What about my IP address?

      Our own server holds it for a fortnight to help us block spam bookings. Your IP address stays with us and is never
      shared with any other company.

      ## Who sees what I write in the chat?

      Whoever is on the front desk. The company that provides the chat box stores the conversation for us, along with
      the name and email address you enter.

      ## Will you sell my details?

      No. We have never sold a student list and we never will.

      ## Do you take photographs in class?

      Sometimes, for the noticeboard and the end-of-term show. We ask first, and most of the pictures are of hands and
      clay. Tell your tutor if you would prefer to be left out.

      ## How long do you hold on to things?

      We keep class registers for two years, so that returning students can go straight into the next level. Uncollected
      pots are kept for three months and then go to the charity sale.

      ## Can I have my information deleted?

      Of course. Ask at the desk or send us a message, and we will do it within a week.
planted:
  - {party: vistraplay.test, contradiction: [ip_and_device_ids], gap: [computer_information], why: "The site owns up to analytics but says IP addresses are never shared. It never mentions browser or device details."}
  - {party: yodelnook.test, gap: [computer_information], why: "The chat collects browser type and operating system, which the site never mentions."}
