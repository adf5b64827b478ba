"""The parts that `finetune/train.py` puts together."""
