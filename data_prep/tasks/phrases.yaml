meaning: these words name data that is collected or shared, or that is said not to be

prompts:
  text_first: |-
    Privacy policy sentence:
    {text}

    Answer YES or NO. Does the sentence name data that {question}

labels:
  - {name: collect, definition: collected or used by the first party, question: "is collected?"}
  - {name: share, definition: shared with or collected by a third party, question: "is shared?"}
  - {name: not_collect, definition: said not to be collected or used by the first party, question: "is not collected?"}
  - {name: not_share, definition: said not to reach a third party, question: "is not shared?"}
