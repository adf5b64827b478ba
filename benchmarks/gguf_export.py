"""A Llama-architecture model with a GPT-2-style tokenizer, such as SmolLM2, as float32 GGUF in llama.cpp's server.

llama.cpp's convert_hf_to_gguf.py does this for any model, but its packaged builds leave the script out.
"""

import json
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import gguf
import httpx
from safetensors.torch import load_file
from transformers import AutoConfig, AutoTokenizer


def write_gguf(folder: Path, target: Path, pre_tokenizer: str) -> None:
    """`pre_tokenizer` is llama.cpp's name for how text is split into words."""
    config = AutoConfig.from_pretrained(folder)
    if config.model_type != "llama" or config.rope_parameters["rope_type"] != "default":
        raise SystemExit(f"{folder}: use llama.cpp's convert_hf_to_gguf.py for this architecture")
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    _add_tokenizer(writer, AutoTokenizer.from_pretrained(folder), config.vocab_size, pre_tokenizer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for shard in sorted(folder.glob("*.safetensors")):
        for name, weight in load_file(shard).items():
            if name.endswith(("q_proj.weight", "k_proj.weight")):
                # transformers rotates the two halves of a head, and llama.cpp its neighbouring pairs.
                weight = weight.unflatten(0, (-1, 2, config.head_dim // 2)).transpose(1, 2).flatten(0, 2)
            writer.add_tensor(str(names.get_name(name, try_suffixes=[".weight"])), weight.float().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Any, size: int, pre_tokenizer: str) -> None:
    tokens = {number: token for token, number in tokenizer.get_vocab().items()}
    kinds = dict.fromkeys(tokens, gguf.TokenType.NORMAL)
    kinds |= dict.fromkeys(tokenizer.added_tokens_decoder, gguf.TokenType.CONTROL)
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([tokens.get(number, f"[PAD{number}]") for number in range(size)])
    writer.add_token_types([kinds.get(number, gguf.TokenType.UNUSED) for number in range(size)])
    writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_bos_token_id(tokenizer.bos_token_id)
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_add_bos_token(False)  # A template that wants one writes it.
    writer.add_chat_template(tokenizer.chat_template)


@contextmanager
def llama_server(model: Path, *options: str) -> Iterator[str]:
    """The base URL of a server on loopback, which serves the model under its file's stem."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, log = f"http://127.0.0.1:{port}", model.with_suffix(".log")
    command = ["llama-server", "-m", str(model), "--alias", model.stem, "--host", "127.0.0.1", "--port", str(port)]
    with log.open("wb") as output, subprocess.Popen([*command, *options], stdout=output, stderr=output) as server:
        try:
            while not _is_ready(address):
                if server.poll() is not None:
                    raise RuntimeError(f"llama-server stopped:\n{log.read_text(errors='replace')[-2000:]}")
                time.sleep(0.1)
            yield f"{address}/v1"
        finally:
            server.kill()


def _is_ready(address: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"{address}/health", trust_env=False).is_success
    return False
