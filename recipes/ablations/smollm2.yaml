# Every factor at least once, on a sample small enough for a CPU.
models: HuggingFaceTB/SmolLM2-135M-Instruct
attributes: [cookies, contact, location]
validation_rows: 50
test_rows: 120
grid:
  - {definition: [false, true], instructions: [false, true]}
  - {third_party: [false, true]}
  - {examples: [0, 1, 2, 3]}
  - {temperature: [0, 1], top_p: [1, 0.8]}
  - {reply: [constrained, free]}
  - {joint: [false, true]}
  - {justify: [false, true]}
