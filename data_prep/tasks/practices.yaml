# All that OPP-115 says of a segment. A label is `role:subject`; a bare type of data is shared.
meaning: the segment states this data practice

prompts:
  text_first: |-
    Privacy policy excerpt:
    {text}

    Answer YES or NO. According to the excerpt, {question}

labels:
  - name: computer_information
    question: do others get browser information?
    definition: the operating system, browser or other technical details of the user's device
  - name: contact
    question: do others get contact details?
    definition: a name, email address, postal address or phone number
  - name: cookies
    question: do others get cookies?
    definition: cookies, web beacons, pixels and similar tracking elements, also when a third party sets them
  - name: demographic
    question: do others get demographics?
    definition: age, gender, occupation, education and the like
  - name: financial
    question: do others get financial data?
    definition: payment cards, bank accounts, credit scores and other financial details
  - name: generic_personal
    question: do others get personal information?
    definition: personal or personally identifiable information, with no specific type named
  - name: health
    question: do others get health data?
    definition: medical conditions, prescriptions and other health details
  - name: ip_and_device_ids
    question: do others get IP addresses?
    definition: IP addresses and identifiers of a device
  - name: location
    question: do others get location?
    definition: where the user is, from precise coordinates to a city or postcode
  - name: other
    question: do others get other data?
    definition: a specific type of data that no other label covers
  - name: personal_identifier
    question: do others get identity numbers?
    definition: numbers that identify a person, such as a social security or driving licence number
  - name: survey
    question: do others get surveys?
    definition: answers to surveys and questionnaires
  - name: unspecified
    question: do others get unspecified information?
    definition: data or information whose type is not stated
  - name: user_profile
    question: do others get profiles?
    definition: an account's profile, preferences and posted content
  - name: online_activities
    question: do others get online activity?
    definition: pages visited, searches, clicks and other behaviour online

  - {name: "collected:computer_information", question: "do they collect browser information?"}
  - {name: "collected:contact", question: "do they collect contact details?"}
  - {name: "collected:cookies", question: "do they collect cookies?"}
  - {name: "collected:demographic", question: "do they collect demographics?"}
  - {name: "collected:financial", question: "do they collect financial data?"}
  - {name: "collected:generic_personal", question: "do they collect personal information?"}
  - {name: "collected:health", question: "do they collect health data?"}
  - {name: "collected:ip_and_device_ids", question: "do they collect IP addresses?"}
  - {name: "collected:location", question: "do they collect location?"}
  - {name: "collected:other", question: "do they collect other data?"}
  - {name: "collected:personal_identifier", question: "do they collect identity numbers?"}
  - {name: "collected:survey", question: "do they collect surveys?"}
  - {name: "collected:unspecified", question: "do they collect unspecified information?"}
  - {name: "collected:user_profile", question: "do they collect profiles?"}
  - {name: "collected:online_activities", question: "do they collect online activity?"}
  - name: collected:social_media
    question: do they collect social media data?
    definition: data from a user's social media account, such as friends and likes

  - {name: "not_shared:computer_information", question: "do they deny sharing browser information?"}
  - {name: "not_shared:contact", question: "do they deny sharing contact details?"}
  - {name: "not_shared:cookies", question: "do they deny sharing cookies?"}
  - {name: "not_shared:demographic", question: "do they deny sharing demographics?"}
  - {name: "not_shared:financial", question: "do they deny sharing financial data?"}
  - {name: "not_shared:generic_personal", question: "do they deny sharing personal information?"}
  - {name: "not_shared:health", question: "do they deny sharing health data?"}
  - {name: "not_shared:ip_and_device_ids", question: "do they deny sharing IP addresses?"}
  - {name: "not_shared:location", question: "do they deny sharing location?"}
  - {name: "not_shared:other", question: "do they deny sharing other data?"}
  - {name: "not_shared:personal_identifier", question: "do they deny sharing identity numbers?"}
  - {name: "not_shared:survey", question: "do they deny sharing surveys?"}
  - {name: "not_shared:unspecified", question: "do they deny sharing unspecified information?"}
  - {name: "not_shared:user_profile", question: "do they deny sharing profiles?"}
  - {name: "not_shared:online_activities", question: "do they deny sharing online activity?"}

  - {name: "not_collected:computer_information", question: "do they deny collecting browser information?"}
  - {name: "not_collected:contact", question: "do they deny collecting contact details?"}
  - {name: "not_collected:cookies", question: "do they deny collecting cookies?"}
  - {name: "not_collected:demographic", question: "do they deny collecting demographics?"}
  - {name: "not_collected:financial", question: "do they deny collecting financial data?"}
  - {name: "not_collected:generic_personal", question: "do they deny collecting personal information?"}
  - {name: "not_collected:health", question: "do they deny collecting health data?"}
  - {name: "not_collected:ip_and_device_ids", question: "do they deny collecting IP addresses?"}
  - {name: "not_collected:location", question: "do they deny collecting location?"}
  - {name: "not_collected:other", question: "do they deny collecting other data?"}
  - {name: "not_collected:personal_identifier", question: "do they deny collecting identity numbers?"}
  - {name: "not_collected:survey", question: "do they deny collecting surveys?"}
  - {name: "not_collected:unspecified", question: "do they deny collecting unspecified information?"}
  - {name: "not_collected:user_profile", question: "do they deny collecting profiles?"}
  - {name: "not_collected:online_activities", question: "do they deny collecting online activity?"}
  - {name: "not_collected:social_media", question: "do they deny collecting social media data?"}

  - name: shared_for:advertising
    question: is data shared for advertising?
    definition: showing ads, targeted or not
  - name: shared_for:marketing
    question: is data shared for marketing?
    definition: contacting the user with offers, newsletters and promotions
  - name: shared_for:analytics
    question: is data shared for analytics?
    definition: measuring and researching how the service is used
  - name: shared_for:personalisation
    question: is data shared for personalisation?
    definition: tailoring content to the user
  - name: shared_for:basic_service
    question: is data shared for the basic service?
    definition: providing what the user asked for, such as payment and delivery
  - name: shared_for:additional_service
    question: is data shared for extra features?
    definition: optional features such as contests, comments and social buttons
  - name: shared_for:operation_and_security
    question: is data shared for operation and security?
    definition: running the site and preventing fraud and abuse
  - name: shared_for:legal
    question: is data shared for legal requirements?
    definition: obeying a law, subpoena or court order
  - name: shared_for:merger
    question: is data shared for a merger?
    definition: a merger, acquisition or sale of assets

  - {name: "collected_for:advertising", question: "is data collected for advertising?"}
  - {name: "collected_for:marketing", question: "is data collected for marketing?"}
  - {name: "collected_for:analytics", question: "is data collected for analytics?"}
  - {name: "collected_for:personalisation", question: "is data collected for personalisation?"}
  - {name: "collected_for:basic_service", question: "is data collected for the basic service?"}
  - {name: "collected_for:additional_service", question: "is data collected for extra features?"}
  - {name: "collected_for:operation_and_security", question: "is data collected for operation and security?"}
  - {name: "collected_for:legal", question: "is data collected for legal requirements?"}
  - {name: "collected_for:merger", question: "is data collected for a merger?"}

  - name: practice:profiling
    question: do they get data from other sources?
    definition: information about the user is obtained from third parties and combined
  - name: practice:ad_tracking
    question: are users tracked for ads?
    definition: advertisers and ad networks use cookies or other trackers
  - name: practice:ad_disclosure
    question: do advertisers get personal information?
    definition: it is shared, sold or rented to other companies for their marketing
  - name: practice:limited_retention
    question: is data kept for a limited time?
    definition: it is deleted after a period or when no longer needed
  - name: practice:encryption
    question: is data encrypted?
    definition: it is protected by SSL or other encryption, in transit or in storage
