"""All that relies on private or undocumented parts of transformers, PEFT, accelerate, bitsandbytes and wandb.

A new release of one of them is most likely to break these files. tests/finetune/test_library_internals.py names each
part that they use, so run it first.
"""
