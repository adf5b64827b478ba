"""finetune/train.py with FSDP switched on, which accelerate does by itself only on accelerators.

It is interrupted at its first checkpoint, and resumed.
"""

import sys
from contextlib import nullcontext
from unittest.mock import patch

import pytest
import torch
from accelerate.state import AcceleratorState, PartialState
from accelerate.utils import DistributedType
from torch.distributed.fsdp import FullyShardedDataParallel
from torch.distributed.fsdp._flat_param import FlatParamHandle

from finetune.train import main
from finetune.training.pace import Pace

stock_state, stock_fsdp = AcceleratorState.__init__, FullyShardedDataParallel.__init__
sharded = set()


def with_fsdp(self, *args, fsdp_plugin=None, **kwargs):
    stock_state(self, *args, fsdp_plugin=fsdp_plugin, **kwargs)
    if fsdp_plugin:
        self.distributed_type, self.fsdp_plugin = DistributedType.FSDP, fsdp_plugin
        PartialState().distributed_type = DistributedType.FSDP


def recording(self, module, *args, **kwargs):
    sharded.add(type(module).__name__)
    stock_fsdp(self, module, *args, **kwargs | {"device_id": torch.device("cpu")})


AcceleratorState.__init__, FullyShardedDataParallel.__init__ = with_fsdp, recording
# Offloading to the CPU from the CPU would free the very tensor that it keeps.
FlatParamHandle.to_cpu = lambda self: nullcontext()
with patch.object(Pace, "on_save", side_effect=KeyboardInterrupt), pytest.raises(SystemExit, match="130"):
    main([*sys.argv[1:], "save_steps=2"])
main([*sys.argv[1:], "resume_from_checkpoint=true"])
assert any(name.endswith("DecoderLayer") for name in sharded), sharded
