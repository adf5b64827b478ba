"""finetune/train.py with FSDP switched on, which accelerate does by itself only on accelerators."""

import sys

from accelerate.state import AcceleratorState
from accelerate.utils import DistributedType
from torch.distributed.fsdp import FullyShardedDataParallel

from finetune.train import main

stock_state, stock_fsdp = AcceleratorState.__init__, FullyShardedDataParallel.__init__
sharded = set()


def with_fsdp(self, *args, fsdp_plugin=None, **kwargs):
    stock_state(self, *args, fsdp_plugin=fsdp_plugin, **kwargs)
    if fsdp_plugin:
        self.distributed_type, self.fsdp_plugin = DistributedType.FSDP, fsdp_plugin


def recording(self, module, *args, **kwargs):
    sharded.add(type(module).__name__)
    stock_fsdp(self, module, *args, **kwargs)


AcceleratorState.__init__, FullyShardedDataParallel.__init__ = with_fsdp, recording
main(sys.argv[1:])
assert any(name.endswith("DecoderLayer") for name in sharded), sharded
