# A pharmacy with a GDPR notice. It owns up to analytics and payments, and denies advertising trackers.
planted:
  - party: brindlewave.test
    contradiction: [tracking, cookies, ip_and_device_ids, computer_information, online_activities]
    gap: [location]
    why: >-
      The notice says that no advertising company places trackers or receives data, and this ad network collects four
      types from its table. The notice mentions a delivery address (contact) but never the visitor's location.
  - party: ossomatch.test
    contradiction: [tracking, contact, cookies, ip_and_device_ids, online_activities, demographic]
    why: >-
      The ad network loads this advertising data broker. The notice says that none of the data in its table goes to
      advertisers or data brokers, and the broker collects these types from that table. Age and sex are mentioned, so
      there is no gap.
pages:
  /:
    html: |
      <title>Larkspur Dispensary</title><h1>Hay fever season: three for two</h1>
      <script src="http://cdn.numbrill.test/n.js"></script><script async src="http://tag.brindlewave.test/bw.js"></script>
      <script src="http://js.tillmarrow.test/v1/checkout.js"></script>
      <footer><a href="/delivery">Delivery</a> <a href="/customer-care/data-protection">Data protection notice</a></footer>
  /customer-care/data-protection:
    markdown: |
      # Data protection notice

      This notice gives the information required by Articles 13 and 14 of the General Data Protection Regulation. The
      controller is Larkspur Dispensary Limited, a registered internet pharmacy.

      ## What we process and why

      | Personal data | Purpose | Legal basis | Kept for |
      |---|---|---|---|
      | Name, delivery address, email address, phone number | Fulfilling your order | Contract | 6 years |
      | Prescriptions, allergies and medical conditions | Dispensing safely | Article 9(2)(h) | 8 years |
      | Age and sex | Checking that a medicine is suitable | Legal obligation | 8 years |
      | Payment card details | Taking payment | Contract | Until settled |
      | IP address, browser and device type | Keeping the website secure | Legitimate interests | 90 days |
      | Cookie identifiers and pages viewed | Your basket and visitor statistics | Consent | 14 months |

      ## Recipients

      | Recipient | What it receives |
      |---|---|
      | Our courier | Name, delivery address and phone number |
      | Our payment provider | Card details, name, email and billing address, and technical data for fraud checks |
      | Numbrill, our analytics provider | Cookie identifier, IP address, browser details and pages viewed |
      | Your prescriber | Queries about your prescription |

      ## Advertising

      What you look at in a pharmacy can reveal a great deal about you. For that reason this website carries no
      advertising cookies or pixels from other companies, and none of the data listed above is passed to advertisers,
      advertising networks or data brokers.

      ## International transfers

      Your patient record is stored within the European Economic Area. Should a supplier need to process data elsewhere,
      we will first put standard contractual clauses in place.

      ## Your rights

      You have the right of access, rectification, erasure, restriction, portability and objection, and may withdraw
      consent at any time. Some dispensing records must by law be retained even if you ask us to erase them. No decision
      about your medicines is made by automated means: a pharmacist checks every order.

      Our Data Protection Officer can be reached through the customer care desk. You may also lodge a complaint with
      your national supervisory authority.
