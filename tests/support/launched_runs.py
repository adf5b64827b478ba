"""finetune/train.py on each of a JSON list of argument lists, so that several runs share one `accelerate launch`.

FSDP, if it is configured, is switched on, which accelerate does by itself only on accelerators. Each of its runs is
interrupted at its first checkpoint, and resumed.
"""

import json
import sys
from contextlib import nullcontext
from unittest.mock import patch

import pytest
import torch
from accelerate.state import AcceleratorState, PartialState
from accelerate.utils import DistributedType
from torch.distributed.fsdp import FullyShardedDataParallel
from torch.distributed.fsdp._flat_param import FlatParamHandle

from finetune.models.hardware import under_fsdp
from finetune.train import main
from finetune.training.progress import ProgressCallback

stock_state, stock_fsdp = AcceleratorState.__init__, FullyShardedDataParallel.__init__
sharded = []


def with_fsdp(self, *args, fsdp_plugin=None, **kwargs):
    stock_state(self, *args, fsdp_plugin=fsdp_plugin, **kwargs)
    if fsdp_plugin:
        self.distributed_type, self.fsdp_plugin = DistributedType.FSDP, fsdp_plugin
        PartialState().distributed_type = DistributedType.FSDP


def recording(self, module, *args, **kwargs):
    sharded.append(module)
    stock_fsdp(self, module, *args, **kwargs | {"device_id": torch.device("cpu")})


def train_sharded(arguments):
    sharded.clear()
    with (
        patch.object(ProgressCallback, "on_save", side_effect=KeyboardInterrupt),
        pytest.raises(SystemExit, match="130"),
    ):
        main([*arguments, "save_steps=2"])
    main([*arguments, "resume_from_checkpoint=true"])
    assert any(type(module).__name__.endswith("DecoderLayer") for module in sharded)
    rotary = [each for module in sharded for name, each in module.named_buffers() if name.endswith("inv_freq")]
    assert {each.dtype for each in rotary} == {torch.float32}


if under_fsdp():
    AcceleratorState.__init__, FullyShardedDataParallel.__init__ = with_fsdp, recording
    # Offloading to the CPU from the CPU would free the very tensor that it keeps.
    FlatParamHandle.to_cpu = lambda self: nullcontext()
for arguments in json.loads(sys.argv[1]):
    (train_sharded if under_fsdp() else main)(arguments)
