# The factors of Fatima (2025), on all 15 attributes. The model needs a GPU; `models=...` names others.
models: meta-llama/Llama-3.1-8B-Instruct
grid:
  - {definition: [false, true], third_party: [false, true], instructions: [false, true]}
  - {definition: true, third_party: true, instructions: true, examples: [0, 1, 2, 3]}
  - {definition: true, third_party: true, instructions: true, temperature: [0, 0.1, 0.2, 1], top_p: [1, 0.9]}
  - {definition: true, third_party: true, instructions: true, joint: [false, true], justify: [false, true]}
