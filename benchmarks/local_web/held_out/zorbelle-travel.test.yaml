pages:
  /:
    html: |
      <title>Zorbelle</title><h1>Rail holidays across Europe</h1><a href="/legal/privacy">Privacy and cookies</a>
      <script src="http://tags.wexlorimedia.test/tag.js"></script><script src="http://cdn.yarrowmetric.test/ym.js"></script>
      <script src="http://s.zuvokk-px.test/rt.js"></script><script src="http://app.yodelnook.test/widget.js"></script>
  /legal/privacy:
    markdown: |
      # Privacy and cookies at Zorbelle

      You trust us with your holiday, and we want you to be able to trust us with your data. This statement applies to
      the websites and booking services of Zorbelle Travel Group.

      ## The data we use

      | Kind | Details | Source |
      |---|---|---|
      | Contact | Name, email, phone, home address | You |
      | Traveller | Date of birth, gender, passport number | You |
      | Payment | Card and billing details | You |
      | Technical | IP address, device and advertising IDs, browser, operating system | Your device |
      | Usage | Searches, pages viewed, links and ads clicked | Cookies and pixels |
      | Location | Your country, city or postal area | Your device |
      | Audience | Estimated age range, gender and travel interests | Advertising partners |

      ## Who receives it

      **Travel suppliers.** Rail operators and hotels receive what they need to honour your booking.

      **Service providers.** Companies that run our live chat, hosting and email process data under contract with us.

      **Analytics partners.** They use cookies to collect technical, usage and location data and tell us how the site is
      performing.

      **Advertising partners.** Ad networks, exchanges and retargeting companies collect technical, usage, location and
      audience data on our site. They may combine it with what they learn elsewhere to show you personalised offers, and
      may pass it on to other advertising companies.

      We never share passport numbers or card details for marketing purposes.

      ## Your controls

      You can block or clear cookies in your browser, and most advertising partners offer their own opt-out. Marketing
      emails can be stopped from the link in any message. Depending on where you live, you may also be entitled to a
      copy of your data, or to have it corrected or erased.

      ## Retention and transfers

      We keep bookings for six years after you travel, and browsing data for up to two. Where a recipient is in a country
      without equivalent protection, we use approved contractual clauses. We will tell you before any significant change
      to this statement takes effect.
planted: []
