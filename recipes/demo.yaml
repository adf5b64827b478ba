# A few minutes on 2 cores, on the bundled model-written, model-labelled sample. It shows the pipeline, not a result.
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct
dataset: sample
attributes: [cookies, contact, location, financial]
negative_share: 0.5
redraw_negatives: true

lora_layer_share: 0.6
learning_rate: 6.0e-4
num_train_epochs: 3
per_device_train_batch_size: 16
