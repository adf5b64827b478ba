"""Sending requests, a few at a time, and knowing when to stop."""

import json
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from threading import Event, Lock
from typing import Any

import openai

from data_prep.errors import InputError
from finetune.console import printable
from finetune.endpoints.exchange import SAMPLING_KEYS, ModelIdentity, Reply, ReplyHandler
from finetune.endpoints.replies import MALFORMED, from_chat_completion, refuses_sampling

Body = dict[str, Any]
MAX_OUTAGES_IN_A_ROW = 10
_LISTING_SECONDS = 10
_HEADERS_SENT = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent", "authorization"}


class ChatClient:
    """Sends chat completions to one address. `Endpoint` builds their bodies."""

    def __init__(
        self, name: str, address: str, key: str, key_source: str | None, timeout: float, retries: int, is_loopback: bool
    ) -> None:
        self._title, self._key, self._key_source = f"{name} at {address}", key, key_source
        self._reached, self._outages, self._lock = False, 0, Lock()
        self._refuses_sampling = False
        self._client = openai.OpenAI(
            base_url=address,
            api_key=key or "none",
            timeout=timeout,
            max_retries=retries,
            # A redirect, or a proxy in front of loopback, would take the text somewhere that the user did not name.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=not is_loopback, event_hooks={"request": [self._own_headers]}
            ),
        )

    def close(self) -> None:
        self._client.close()

    def send_all(self, bodies: Mapping[str, Body], keep: ReplyHandler, concurrency: int) -> None:
        stopped = Event()

        def send(key: str) -> None:
            if stopped.is_set():
                return
            try:
                keep(key, self._send(bodies[key]))
            except BaseException:
                stopped.set()
                raise

        first, *rest = bodies
        # Leaving the pool waits for the requests under way, so that what has been paid for is kept.
        with ThreadPoolExecutor(concurrency) as pool:
            try:
                pool.submit(send, first).result()  # Alone, so that a wrong key or address costs one request.
                for done in as_completed([pool.submit(send, key) for key in rest]):
                    done.result()
            finally:
                stopped.set()

    def require_served(self, model: str) -> None:
        try:
            served = [each.id for each in self._client.models.list()]
        except openai.APIError as error:
            raise self._stop(self._describe(error)) from None
        if model not in served:
            raise self._stop(f"it serves {', '.join(served)}; name that, or start llama-server with --alias")

    def identify(self, model: str, probes: Sequence[Body], is_dated: bool) -> ModelIdentity | None:
        """None if the server does not say. `is_dated` is for one whose listing gives when the model was made."""
        client = self._client.with_options(max_retries=0, timeout=_LISTING_SECONDS)
        try:
            listed = {each["id"]: each for each in json.loads(client.get("/models", cast_to=bytes))["data"]}
            # Ollama lists a name that has no tag under its default one.
            entry = listed.get(model) or listed[f"{model}:latest"]
            # vLLM gives its folder, and llama.cpp its size.
            description = {
                "root": entry.get("root"),
                "size": (entry.get("meta") or {}).get("size"),
                "created": entry.get("created") if is_dated else None,
            }
        except (openai.APIError, *MALFORMED):
            return None
        first_tokens = []
        with suppress(openai.APIError, *MALFORMED):
            for body in probes:
                (position,) = self._post(body)["choices"][0]["logprobs"]["content"][:1]
                # Two tokens can be written alike. The likelier one is kept.
                first_tokens.append({each["token"]: float(each["logprob"]) for each in position["top_logprobs"][::-1]})
        return ModelIdentity(description=description, first_tokens=first_tokens)

    def _own_headers(self, request: Any) -> None:
        """The client adds headers from OPENAI_ variables, which must not reach another provider."""
        for name in set(request.headers) - _HEADERS_SENT:
            del request.headers[name]
        request.headers["authorization"] = f"Bearer {self._key or 'none'}"

    def _post(self, body: Body) -> Any:
        return json.loads(self._client.post("/chat/completions", body=body, cast_to=bytes))

    def _send(self, body: Body) -> Reply:
        start, own_sampling = time.perf_counter(), self._refuses_sampling
        try:
            reply = from_chat_completion(
                self._post({key: body[key] for key in body if not (own_sampling and key in SAMPLING_KEYS)})
            )
        except openai.APIError as error:
            if not own_sampling and isinstance(error, openai.BadRequestError) and refuses_sampling(error.message):
                self._refuses_sampling = True
                return self._send(body)
            return self._failed(error)
        except (ValueError, RecursionError):
            reply = from_chat_completion(None)
        self._reached, self._outages = True, 0
        return replace(reply, seconds=time.perf_counter() - start, own_sampling=own_sampling)

    def _failed(self, error: openai.APIError) -> Reply:
        status, cause = getattr(error, "status_code", None), self._describe(error)
        # Gemini and Grok refuse a wrong key with 400.
        if status in (401, 403) or (status == 400 and "api key" in cause.lower()):
            source = self._key_source
            advice = f"check {source}" if source else "name the variable that holds its key with key_variable"
            raise self._stop(f"it refused the key: {advice}. {cause}")
        unreachable = status is None and not self._reached and not isinstance(error, openai.APITimeoutError)
        if unreachable or status in (*range(300, 400), 402, 404, 405) or error.code == "insufficient_quota":
            raise self._stop(cause)
        with self._lock:
            self._outages += status is None or status == 429 or status >= 500
            if self._outages >= MAX_OUTAGES_IN_A_ROW:
                raise self._stop(f"{MAX_OUTAGES_IN_A_ROW} requests in a row failed; run again to go on. {cause}")
        return Reply(error=cause)

    def _describe(self, error: openai.APIError) -> str:
        cause = error.message
        if isinstance(error, openai.APIStatusError):
            said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            cause = f"HTTP {error.status_code}: {said}"
        # Servers quote the key that they were sent.
        cause = cause.replace(self._key, "[key]") if self._key else cause
        return printable(cause[:300])

    def _stop(self, cause: str) -> InputError:
        return InputError(f"{self._title}: {cause}")
