"""Batch files in OpenAI's and Gemini's JSON Lines. A line's id is its request's key in the cache."""

import json
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from data_prep.errors import InputError
from data_prep.files import write_text
from data_prep.rows import to_jsonl
from finetune.endpoints.cache import ReplyCache
from finetune.endpoints.endpoint import Endpoint
from finetune.endpoints.exchange import Reply, Request
from finetune.endpoints.replies import from_chat_completion, from_gemini, refuses_sampling

# Inside OpenAI's limits of 50,000 requests and 200 MB, for prompts of up to 9 kB.
REQUESTS_PER_FILE = 20_000
MAX_LINE_CHARACTERS = 20_000_000
_REFUSED_SAMPLING = "the model takes no temperature or top_p"

log = logging.getLogger(__name__)


def write_batches(endpoint: Endpoint, requests: Mapping[str, Request], stem: Path, cache: ReplyCache) -> None:
    line = _gemini_line if endpoint.preset.batch_format == "gemini" else _openai_line
    keys = list(requests)
    cache.note_exported(keys)
    for number, start in enumerate(range(0, len(keys), REQUESTS_PER_FILE), start=1):
        lines = (line(key, endpoint.body(requests[key])) for key in keys[start : start + REQUESTS_PER_FILE])
        write_text(stem.with_name(f"{stem.name}-{number}.jsonl"), to_jsonl(lines))


def _openai_line(key: str, body: dict[str, Any]) -> dict[str, Any]:
    return {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}


def _gemini_line(key: str, body: dict[str, Any]) -> dict[str, Any]:
    names = {"temperature": "temperature", "top_p": "topP", "max_tokens": "maxOutputTokens"}
    # Dropping a field would store its reply as that of a request which was never made.
    if stray := body.keys() - {*names, "model", "messages", "response_format"}:
        raise InputError(f"{body['model']}: Gemini's batch files cannot carry {', '.join(sorted(stray))}")
    config = {theirs: body[ours] for ours, theirs in names.items() if ours in body}
    if "response_format" in body:
        schema = body["response_format"]["json_schema"]["schema"]
        config |= {"responseMimeType": "application/json", "responseJsonSchema": schema}
    contents = [{"role": "user", "parts": [{"text": body["messages"][0]["content"]}]}]
    return {"key": key, "request": {"contents": contents, "generationConfig": config}}


def import_results(path: Path, cache: ReplyCache) -> dict[str, int]:
    """Store a file's replies, or none if any line is invalid, and count them."""
    replies: dict[str, Reply] = {}
    for place, key, reply in _read_results(path):
        if not cache.was_exported(key):
            raise InputError(f"{place}: no request with the id {key[:70]!r} was exported from this ablation's folder")
        if key not in replies or replies[key].error:
            replies[key] = reply
    if not replies:
        raise InputError(f"{path} holds no results")
    for key, reply in replies.items():
        cache.put(key, reply)
    cache.note_exported(replies, returned=True)
    if any(reply.error == _REFUSED_SAMPLING for reply in replies.values()):
        remedy = "give it `extra_body: {temperature: null, top_p: null}`, and export again"
        log.warning("%s: %s: %s", path, _REFUSED_SAMPLING, remedy)
    failed = sum(reply.error is not None for reply in replies.values())
    return {"replies": len(replies) - failed, "failed": failed}


def _read_results(path: Path) -> Iterator[tuple[str, str, Reply]]:
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    with path.open(encoding=encoding) as lines:
        try:
            for number, line in enumerate(iter(lambda: lines.readline(MAX_LINE_CHARACTERS), ""), start=1):
                if line.strip():
                    place = f"{path}, line {number}"
                    yield place, *_read_result(line, place)
        except UnicodeError:
            raise InputError(f"{path}: not text, or cut off; save it as UTF-8") from None


def _read_result(line: str, place: str) -> tuple[str, Reply]:
    try:
        result = json.loads(line)
    except (ValueError, RecursionError):
        result = None
    if not isinstance(result, dict) or not isinstance(key := result.get("custom_id", result.get("key")), str):
        raise InputError(f'{place}: expected one JSON object a line, with a "custom_id" or a "key"')
    if not result.keys() & {"response", "error", "status"}:
        raise InputError(f'{place}: has no "response"; import the results, not the requests')
    response = result.get("response")
    if not isinstance(response, dict) or str(response.get("status_code", 200)) != "200":
        return key, Reply(error=_REFUSED_SAMPLING if refuses_sampling(line) else "it failed in the batch")
    return key, from_chat_completion(response.get("body")) if "custom_id" in result else from_gemini(response)
