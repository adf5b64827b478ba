# MAPP's types of data. Beside OPP-115's, it has social media and beliefs, and lacks surveys and profiles.
meaning: shared with or collected by a third party

prompts:
  # What differs between labels comes last and is short: everything before it is computed once per segment.
  text_first: |-
    Privacy policy excerpt:
    {text}

    Answer YES or NO. Does the excerpt say that third parties receive or collect {question}
  question_first: |-
    You review privacy policies. Answer only YES or NO.
    Does the excerpt below say that third parties receive or collect {question}
    That means {definition}.

    {text}

labels:
  - name: computer_information
    definition: the operating system, browser or other technical details of the user's device
    question: browser information?
  - name: contact
    definition: a name, email address, postal address or phone number
    question: contact details?
  - name: cookies
    definition: cookies, web beacons, pixels and similar tracking elements, also when a third party sets them
    question: cookies?
  - name: demographic
    definition: age, gender, occupation, education and the like
    question: demographics?
  - name: financial
    definition: payment cards, bank accounts, credit scores and other financial details
    question: financial data?
  - name: generic_personal
    definition: personal or personally identifiable information, with no specific type named
    question: personal information?
  - name: health
    definition: medical conditions, prescriptions and other health details
    question: health data?
  - name: ip_and_device_ids
    definition: IP addresses and identifiers of a device
    question: IP addresses?
  - name: location
    definition: where the user is, from precise coordinates to a city or postcode
    question: location?
  - name: other
    definition: a specific type of data that no other label covers
    question: other data?
  - name: personal_identifier
    definition: numbers that identify a person, such as a social security or driving licence number
    question: identity numbers?
  - name: unspecified
    definition: data or information whose type is not stated
    question: unspecified information?
  - name: online_activities
    definition: pages visited, searches, clicks and other behaviour online
    question: online activity?
  - name: social_media
    definition: data from a user's social media account, such as friends and likes
    question: social media data?
  - name: beliefs
    definition: political, religious or philosophical beliefs
    question: beliefs?
