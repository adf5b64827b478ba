"""Token sequences packed as a prefix tree, so that what they share is computed once.

Shared instructions, a segment and its questions form the tree's levels, found from the tokens alone. A token keeps
the position that it has in its own sequence and attends to its ancestors alone, so each sequence is computed exactly
as it would be by itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

# CPU matrix kernels are compiled per shape, so lengths are rounded up to keep the shapes few.
ROUND_TO = 16


@dataclass(frozen=True)
class Blocks:
    """Queries in runs, each with the few keys that it can see: the cost is linear in the size of the tree."""

    query_counts: list[int]
    key_counts: list[int]
    keys: torch.Tensor
    masks: list[torch.Tensor]


@dataclass(frozen=True)
class Tree:
    input_ids: torch.Tensor
    position_ids: torch.Tensor
    blocks: Blocks
    # The tokens whose output is wanted, for which alone the last layer is computed.
    wanted: torch.Tensor
    wanted_blocks: Blocks
    # For each wanted position of each sequence, in the caller's order, its index in `wanted`.
    order: torch.Tensor


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    for index, (a, b) in enumerate(zip(first, second, strict=False)):
        if a != b:
            return index
    return min(len(first), len(second))


def build_tree(
    sequences: Sequence[list[int]], tails: Sequence[int], groups: int, dtype: torch.dtype, device: torch.device
) -> Tree:
    """Pack `sequences`, wanting the output at the last `tails[i]` positions of each.

    `groups` is the number of query heads that share a key head.
    """
    tokens: list[int] = []
    depths: list[int] = []
    ends: dict[int, int] = {}
    path: list[int] = []
    previous: list[int] = []
    wanted_by_sequence = {}
    # Sorted sequences list the tree depth first, so a token's descendants are the run of tokens up to its end.
    for index in sorted(range(len(sequences)), key=sequences.__getitem__):
        sequence = sequences[index]
        shared = shared_length(previous, sequence)
        ends.update(dict.fromkeys(path[shared:], len(tokens)))
        path[shared:] = range(len(tokens), len(tokens) + len(sequence) - shared)
        tokens += sequence[shared:]
        depths += range(shared, len(sequence))
        wanted_by_sequence[index] = path[len(sequence) - tails[index] :]
        previous = sequence
    ends.update(dict.fromkeys(path, len(tokens)))

    filler = [0] * (-len(tokens) % ROUND_TO)
    end = np.array([ends.get(node, node + 1) for node in range(len(tokens) + len(filler))])
    wanted, order = np.unique(
        [node for i in range(len(sequences)) for node in wanted_by_sequence[i]], return_inverse=True
    )
    wanted = np.pad(wanted, (0, -len(wanted) % ROUND_TO), mode="edge")
    # On a GPU, wasted FLOPs cost less than more kernel launches.
    block_size = 96 if device.type == "cpu" else 512
    return Tree(
        input_ids=torch.tensor([tokens + filler], device=device),
        position_ids=torch.tensor([depths + filler], device=device),
        blocks=_blocks(np.arange(len(end)), end, block_size, groups, dtype, device),
        wanted=torch.from_numpy(wanted).to(device),
        wanted_blocks=_blocks(wanted, end, block_size // 2, groups, dtype, device),
        order=torch.from_numpy(order).to(device),
    )


def _blocks(queries: NDArray, end: NDArray, size: int, groups: int, dtype: torch.dtype, device: torch.device) -> Blocks:
    runs = [queries[start : start + size] for start in range(0, len(queries), size)]
    keys, masks = [], []
    for run in runs:
        nodes = np.flatnonzero(end[: run[-1] + 1] > run[0])
        sees = (nodes <= run[:, None]) & (run[:, None] < end[nodes])
        used = sees.any(axis=0)
        spare = -used.sum() % ROUND_TO
        keys.append(np.pad(nodes[used], (0, spare)))
        sees = np.pad(sees[:, used], ((0, 0), (0, spare))).repeat(groups, axis=0)
        masks.append(torch.from_numpy(np.where(sees, 0, -np.inf)).to(device, dtype))
    return Blocks(
        query_counts=[len(run) * groups for run in runs],
        key_counts=[len(run_keys) for run_keys in keys],
        keys=torch.from_numpy(np.concatenate(keys)).to(device),
        masks=masks,
    )
