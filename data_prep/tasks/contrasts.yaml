meaning: the passage states this about any personal data

prompts:
  # The instruction is computed once per batch and the text once per passage, so only the short question is repeated.
  text_first: |-
    Answer YES or NO about this privacy policy:
    {text}
    {question}

labels:
  - name: collected
    definition: the company obtains or uses data, whether from the user, automatically or from others
    question: Is data collected?
  - name: shared
    definition: someone else gets, sees or buys data
    question: Is data shared?
  - name: denial
    definition: the company says that it does not collect, share or sell some data
    question: Is either denied?
