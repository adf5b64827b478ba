# The completion method on bundled, model-labelled data: a quick trial of the tools. Too short a run to beat TF-IDF.
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct
dataset: sample
attributes: [cookies, contact, location, financial]
negative_share: 0.5
redraw_negatives: true

lora_layer_share: 0.6
learning_rate: 6.0e-4
num_train_epochs: 3
per_device_train_batch_size: 16
