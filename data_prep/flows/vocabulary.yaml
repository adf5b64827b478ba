# Every name that a flow can hold, with the words that readers see. docs/labelling.md defines each.
# A model stores the names that it was trained with, so a name can be added here before any model knows it.

# `denies` makes a practice a denial. `marks` are those that it can carry.
practices:
  collected: {words: Collected, marks: [from_others, by_choice]}
  shared: {words: Shared, has_recipients: true, marks: [by_choice]}
  sold: {words: Sold, has_recipients: true, marks: [by_choice]}
  not_collected: {words: Says it does not collect, denies: collected, marks: [qualified, open_exception]}
  not_shared: {words: Says it does not share, denies: shared, has_recipients: true, marks: [qualified, open_exception]}
  not_sold: {words: Says it does not sell, denies: sold, has_recipients: true, marks: [qualified, open_exception]}

# A type is personal data unless it says otherwise. `vague` names no particular kind. `part_of` is a wider type.
types:
  contact: {words: Contact details}
  user_profile: {words: Account and profile}
  personal_identifier: {words: Identity documents, sensitive: true}
  financial: {words: Financial data}
  purchases: {words: Purchases}
  location: {words: Location}
  precise_location: {words: Precise location, sensitive: true, part_of: location}
  demographic: {words: Demographics}
  sensitive: {words: Sensitive traits, sensitive: true}
  health: {words: Health data, sensitive: true}
  biometric: {words: Biometric data, sensitive: true}
  online_activities: {words: Online activity}
  cookies: {words: Cookies and trackers}
  ip_and_device_ids: {words: IP address and device IDs}
  computer_information: {words: Browser and device details}
  messages: {words: Messages}
  content: {words: "Photos, posts and files"}
  address_book: {words: Contacts and friends}
  social_media: {words: Social media data}
  employment: {words: Work and education}
  inferences: {words: Inferred interests}
  survey: {words: Survey answers}
  generic_personal: {words: "Personal information, in general", vague: true}
  other: {words: Other data, vague: true}
  aggregated: {words: Aggregated or anonymous data, vague: true, personal: false}

recipients:
  advertisers: Advertisers
  data_brokers: Data brokers and buyers
  analytics_providers: Analytics companies
  partners: Partners
  affiliates: Affiliates
  service_providers: Service providers
  other_users: Other users or the public
  authorities: Authorities
  acquirers: A buyer of the company

purposes:
  advertising: advertising
  marketing: marketing
  ai_training: training AI
  analytics: analytics and research
  personalisation: personalisation
  basic_service: the service itself
  operation_and_security: operation and security
  legal: legal requirements
  merger: a merger or sale

marks:
  from_others: from other sources
  by_choice: only if you choose
  qualified: with exceptions
  open_exception: with open-ended exceptions

topics:
  retention_period: Kept for a stated time
  retention_criteria: Kept by a rule, such as "as long as needed"
  retention_unlimited: May be kept indefinitely
  encryption: Encryption
  no_ai_training: Not used to train AI
  right_of_access: Right of access
  right_to_delete: Right to delete
  right_to_correct: Right to correct
  right_to_portability: Right to portability
  right_to_opt_out: Right to opt out of sale or targeted ads
  right_to_object: Right to object or withdraw consent
  right_to_limit_sensitive: Right to limit the use of sensitive data
  right_to_complain: Right to complain to an authority
  non_discrimination: No discrimination for using rights
  transfer_abroad: Transfers abroad
  legal_basis: Legal basis
  automated_decisions: Automated decisions
  children: Children
  honours_signals: Honours Global Privacy Control or Do Not Track
  ignores_signals: Ignores Global Privacy Control or Do Not Track
  controller_contact: Whom to contact
  last_updated: Date of the last update

# What a sentence means for the trackers on a site. A head of its own learns these, and its outputs are in this order.
stances:
  - allows_advertising
  - allows_analytics
  - allows_vendors
  - allows_anyone
  - denies_advertising
  - denies_analytics
  - denies_sharing
