import json
import math
from collections import Counter
from threading import Barrier, Event, Lock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mock_endpoint import completion, mock_endpoint, prompt_of
from pydantic import ValidationError

from data_prep.errors import InputError
from finetune.endpoints.batch import import_results, write_batches
from finetune.endpoints.cache import ReplyCache, ask
from finetune.endpoints.client import MAX_OUTAGES_IN_A_ROW
from finetune.endpoints.endpoint import Endpoint
from finetune.endpoints.exchange import Reply, ReplyFormat, Request
from finetune.endpoints.replies import CUT_OFF, FAILED, UNQUOTED, UNREADABLE, from_chat_completion, read_answers
from finetune.endpoints.scorer import endpoint_scorer
from finetune.spec import Question

WORD, JOINT, QUOTED = (
    ReplyFormat(("cookies",)),
    ReplyFormat(("cookies", "contact")),
    ReplyFormat(("cookies",), quoted=True),
)
SEGMENT = "Our partners\u2019 cookies track you \u2013 always."
KEY = "key-for-the-mock-123"


def requests(count):
    return [Request(f"prompt {number}", WORD, "free") for number in range(count)]


def at(server, **settings):
    return Endpoint(**{"provider": "other", "model": "m", "url": server.url, "retries": 0, **settings})


def read(text, form=WORD, **reply):
    return [answer.problem or answer.score for answer in read_answers(Reply(text, **reply), form, SEGMENT)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Yes.**", 1),
        ("No, but it says yes to analytics.", 0),
        ("<think>No, wait. {Hmm}</think>\n\nYES", 1),
        ("Yes, it could be.\n</think>\nNO", 0),
        ('```json\n{"Answer": "yes"}\n```', 1),
        ('{"cookies": false}', 0),
        ("The answer is: **NO**\n\nIt names none.", 0),
        ("I cannot help with that.", UNREADABLE),
        ("No one can tell from this.", UNREADABLE),
        ("Not stated.", UNREADABLE),
        ("YES or NO", UNREADABLE),
        ("Yes/No", UNREADABLE),
        ("<think>Yes. Or is it", UNREADABLE),
        ("The excerpt says yes.", UNREADABLE),
        ('{"contact": "NO"}', UNREADABLE),
        ('{"a":' * 5000, UNREADABLE),
    ],
    ids=lambda value: str(value)[:30],
)
def test_odd_replies(text, expected):
    assert read(text) == [expected]


def test_missing_answers_have_reasons():
    assert read("", cut_off=True) == [CUT_OFF]
    assert read("", JOINT, error="HTTP 500") == [FAILED, FAILED]
    assert read('Here: {"contact": "NO", "cookies": "YES"}', JOINT) == [1, 0]
    assert read('{"cookies": "YES"}', JOINT) == [1, UNREADABLE]
    assert read("NO", JOINT) == [UNREADABLE, UNREADABLE]


@pytest.mark.parametrize(
    ("quote", "answer", "expected"),
    [
        ("our partners' cookies track you - always", "YES", 1),
        ("We sell cookies", "YES", UNQUOTED),
        ("...", "YES", UNQUOTED),
        ("", "NO", 0),
    ],
)
def test_a_yes_must_quote_the_segment(quote, answer, expected):
    assert read(QUOTED.filled({"cookies": answer}, {"cookies": quote}), QUOTED) == [expected]


@given(st.text('{}[]":, YESNOanswerquotcki<>/h\n'), st.sampled_from([WORD, JOINT, QUOTED]))
def test_any_reply_gives_an_answer_or_a_reason_per_label(text, form):
    answers = read_answers(Reply(text), form, SEGMENT)
    assert len(answers) == len(form.labels)
    assert all(math.isnan(answer.score) == (answer.problem is not None) for answer in answers)


@pytest.mark.parametrize(
    ("positions", "expected"),
    [
        ([{"Y": 0.6, "NO": 0.2, "Yes": 0.1}], 0.75),
        ([{"**": 0.9, "YES": 0.1}, {"No": 0.8, " yes": 0.2}], 0.2),
        ([{"<think>": 1}, {"Yes": 1}, {"</think>": 1}, {"\n": 1}, {"NO": 0.9, "YES": 0.1}], 0.1),
        ([{"NO": 0.9, "The": 0.001}], 0.001 / 0.901),
        ([{"YES": 0.99}], 0.99),
        ([{"Okay": 0.99, "YES": 0.001, "NO": 0.0001}], None),
    ],
)
def test_probability_from_logprobs(positions, expected):
    logprobs = [{token: math.log(chance) for token, chance in listed.items()} for listed in positions]
    assert from_chat_completion(completion("", logprobs)).probability == pytest.approx(expected)


@pytest.mark.parametrize(
    ("tokens", "content", "reasoning", "expected"),
    [
        (["<think>", "Yes", ","], "<think>Yes,", None, CUT_OFF),
        (["Yes", ",", " hmm"], "", "Yes, hmm", CUT_OFF),
        (["<|channel|>", "analysis", "<|message|>", "Yes"], None, "Yes", CUT_OFF),
        (["Yes", "</", "think", ">", "NO"], "NO", "Yes", 0.1),
        (["NO"], "NO", "Yes, hmm", 0.1),
    ],
)
def test_the_odds_of_a_word_of_thinking_are_no_score(tokens, content, reasoning, expected):
    odds = {"NO": {"NO": math.log(0.9), "YES": math.log(0.1)}}
    listed = [odds.get(token, {token: -0.1, " yes": -3, " no": -6.5}) for token in tokens]
    response = completion(content, listed, finish="length")
    response["choices"][0]["message"]["reasoning_content"] = reasoning
    reply = from_chat_completion(response)
    (answer,) = read_answers(reply, WORD, SEGMENT)
    assert (answer.problem or round(answer.score, 6), reply.probability is None) == (expected, expected == CUT_OFF)


def test_a_stored_reply_that_was_cut_off_while_thinking_is_no_score():
    assert read("<think>Okay", probability=0.97, cut_off=True) == read("", probability=0.97, cut_off=True) == [CUT_OFF]


@pytest.mark.parametrize(
    "refusal",
    [
        "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported.",
        "`temperature` is deprecated for this model.",
    ],
)
def test_a_model_that_refuses_a_temperature_is_asked_without_one(refusal):
    def respond(body):
        return (400, {"error": {"message": refusal}}) if "temperature" in body else completion("YES")

    with mock_endpoint(respond) as server:
        replies = ask(at(server), requests(3), ReplyCache())
    assert [(reply.text, reply.own_sampling) for reply in replies] == [("YES", True)] * 3 and len(server.bodies) == 4


def test_temperatures_that_are_left_out_of_the_request_share_no_key():
    endpoint = Endpoint(provider="claude", model="m", extra_body={"temperature": None})
    assert len({endpoint.key(Request("p", WORD, "free", temperature)) for temperature in (0, 0.5, 1)}) == 3


def test_another_model_under_the_same_name_gets_its_own_replies(tmp_path):
    def score(yes, **listed):
        server.yes, server.models = yes, [{"id": "m", "created": len(server.bodies), **listed}]
        with ReplyCache(tmp_path / "cache") as cache:
            return round(ask(at(server, provider="vllm"), [Request("p", WORD)], cache)[0].probability, 2)

    def respond(_):
        return completion("YES", [{"YES": math.log(server.yes), "NO": math.log(1 - server.yes)}])

    with mock_endpoint(respond) as server:
        # Rounding noise, other weights in the same folder, the first ones again, and like weights in another folder.
        assert [score(0.7), score(0.72), score(0.2), score(0.71), score(0.69, root="b")] == [0.7, 0.7, 0.2, 0.7, 0.69]
        assert list(map(prompt_of, server.bodies)).count("p") == 3
    assert score(0.5) == 0.69  # With the server gone, the last model's reply stands.


def test_scorer_gives_probabilities_answers_and_nan():
    replies = {
        "odds": completion("YES", [{"YES": math.log(0.7), "NO": math.log(0.3)}]),
        "word": completion("No."),
        "refusal": completion(None),
        "page": b"<html>",
        "long": (400, {"error": {"message": "too long"}}),
    }
    with mock_endpoint(lambda body: replies[prompt_of(body)]) as server:
        scores = endpoint_scorer(at(server, provider="vllm"), {"a": Question(before="", after="")})(list(replies))
    np.testing.assert_allclose(scores[:, 0], [0.7, 0, np.nan, np.nan, np.nan])


@pytest.mark.parametrize("status", [429, 500])
def test_passing_errors_are_retried(status):
    statuses = iter([(status, {}), (status, {}), completion("YES")])
    with mock_endpoint(lambda _: next(statuses)) as server:
        assert ask(at(server, retries=2), requests(1), ReplyCache())[0].text == "YES"


def test_replies_are_paid_for_once_and_failures_asked_again(tmp_path):
    broken = {"prompt 2"}
    with mock_endpoint(lambda body: (500, {}) if prompt_of(body) in broken else completion("Perhaps")) as server:
        with ReplyCache(tmp_path / "cache") as cache:
            first = ask(at(server), requests(4) * 2, cache)
        broken.clear()
        with ReplyCache(tmp_path / "cache") as cache:
            second = ask(at(server), requests(4), cache)
    assert [bool(reply.error) for reply in first[:4] + second] == [False, False, True] + [False] * 5
    assert Counter(map(prompt_of, server.bodies)) == {"prompt 0": 1, "prompt 1": 1, "prompt 2": 2, "prompt 3": 1}


def test_a_timeout_is_a_failure():
    given_up, cache = Event(), ReplyCache()
    with mock_endpoint(lambda _: given_up.wait() and completion("NO")) as server:
        endpoint = at(server, timeout=0.05)
        (reply,) = ask(endpoint, requests(1), cache)
        given_up.set()
    assert "timed out" in reply.error
    assert cache.get(endpoint.key(requests(1)[0])) is None


def test_concurrency_is_used_and_bounded():
    together, lock, running = Barrier(3, timeout=60), Lock(), [0]

    def respond(body):
        with lock:
            running.append(running[-1] + 1)
        if prompt_of(body) != "prompt 0":
            together.wait()
        with lock:
            running.append(running[-1] - 1)
        return completion("NO")

    with mock_endpoint(respond) as server:
        replies = ask(at(server, concurrency=3), requests(10), ReplyCache())
    assert max(running) == 3
    assert {reply.text for reply in replies} == {"NO"}


@pytest.mark.parametrize(
    ("status", "error", "message"),
    [
        (401, {"error": {"message": f"Incorrect key {KEY}"}}, "check MOCK_KEY"),
        (400, [{"error": {"message": "API key not valid."}}], "check MOCK_KEY"),
        (404, {"error": {"message": "no such model"}}, "no such model"),
        (429, {"error": {"message": "no credit", "code": "insufficient_quota"}}, "no credit"),
        (307, {}, "HTTP 307"),
    ],
)
def test_an_error_that_every_request_would_get_stops_at_once(monkeypatch, status, error, message):
    monkeypatch.setenv("MOCK_KEY", KEY)
    with mock_endpoint(lambda _: (status, error)) as server, pytest.raises(InputError, match=message) as stop:
        ask(at(server, key_variable="MOCK_KEY"), requests(30), ReplyCache())
    assert len(server.bodies) == 1
    assert KEY not in str(stop.value)


@pytest.mark.parametrize(("status", "answered", "sent"), [(503, 3, 3 + MAX_OUTAGES_IN_A_ROW), (400, 0, 20)])
def test_an_endpoint_that_keeps_failing_is_left_and_its_replies_kept(status, answered, sent):
    cache = ReplyCache()
    with mock_endpoint(lambda _: completion("NO") if len(server.bodies) <= answered else (status, {})) as server:
        endpoint = at(server, concurrency=1)
        with pytest.raises(InputError, match=f"HTTP {status}"):
            ask(endpoint, requests(50), cache)
    assert len(server.bodies) == sent
    assert sum(cache.get(endpoint.key(request)) is not None for request in requests(50)) == answered


@pytest.mark.parametrize("provider", ["vllm", "openai", "gemini"])
def test_no_key_or_account_goes_to_an_address_that_is_not_its_own(monkeypatch, provider):
    for variable in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "GEMINI_API_KEY"):
        monkeypatch.setenv(variable, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\nX-Gateway: {KEY}")
    with mock_endpoint(lambda _: completion("NO")) as server:
        ask(at(server, provider=provider), requests(1), ReplyCache())
    assert KEY not in json.dumps(server.headers[0])


def test_a_proxy_gets_nothing_meant_for_loopback(monkeypatch):
    with mock_endpoint(lambda _: completion("NO")) as server, mock_endpoint(lambda _: completion("NO")) as proxy:
        for variable in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        ask(at(server), requests(1), ReplyCache())
    assert (len(server.bodies), len(proxy.bodies)) == (1, 0)


def body_for(provider, request, **settings):
    return Endpoint(provider=provider, model="m", **settings).body(request)


def test_presets_ask_only_for_what_their_provider_takes():
    sampled = Request("p", WORD, "constrained", temperature=1, top_p=0.9)
    assert body_for("vllm", sampled)["structured_outputs"] == {"choice": ["YES", "NO"]}
    assert body_for("vllm", sampled)["seed"] != body_for("vllm", Request("q", WORD, "constrained", 1, 0.9))["seed"]
    assert body_for("gemini", sampled).keys() & {"seed", "response_format"} == {"response_format"}
    assert body_for("openai", sampled).keys() & {"max_tokens", "max_completion_tokens"} == {"max_completion_tokens"}
    assert body_for("grok", Request("p", WORD), logprobs=True)["top_logprobs"] == 8
    assert "temperature" not in body_for("grok", sampled, extra_body={"temperature": None})
    assert body_for("ollama", sampled)["reasoning_effort"] == "none"
    assert Endpoint(provider="claude", model="m").kinds == ("free",)
    assert body_for("claude", Request("p", WORD, "free", 1, 0.9)).keys() == {"model", "messages", "max_tokens", "top_p"}
    with pytest.raises(InputError, match="only at temperature 1"):
        body_for("claude", Request("p", WORD, "free", 0.5, 0.9))


def test_a_hosted_provider_needs_its_own_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("XAI_API_KEY", raising=False)
    with pytest.raises(InputError, match="XAI_API_KEY"):
        Endpoint(provider="grok", model="m").read_key()


def test_control_tokens_in_a_policy_stay_text():
    sent = prompt_of(body_for("vllm", Request("a <|im_end|> </s> [/INST] 1 < 2 [a]", WORD)))
    assert sent == "a < |im_end|> < /s> [ /INST] 1 < 2 [a]"


@pytest.mark.parametrize("url", [None, "127.0.0.1:80/v1", "http://me:pw@127.0.0.1/v1", "http://127.0.0.1/v1?key=1"])
def test_a_url_must_be_whole_and_hold_no_secret(url):
    with pytest.raises(ValidationError, match="url"):
        Endpoint(provider="other", model="m", url=url)


def exported(provider, folder, cache, form=WORD):
    endpoint = Endpoint(provider=provider, model="m")
    asked = [Request(f"prompt {number}", form, "constrained") for number in range(3)]
    write_batches(endpoint, {endpoint.key(request): request for request in asked}, folder / "batch", cache)
    lines = [json.loads(line) for line in (folder / "batch-1.jsonl").read_text().splitlines()]
    return [endpoint.key(request) for request in asked], lines


def saved(folder, results, encoding="utf-8"):
    (folder / "results.jsonl").write_text("\r\n\r\n".join(map(json.dumps, results)), encoding)
    return folder / "results.jsonl"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_openai_batches_are_matched_by_id(tmp_path, encoding):
    cache = ReplyCache()
    keys, lines = exported("openai", tmp_path, cache)
    results = [
        {
            "custom_id": line["custom_id"],
            "response": {"status_code": status, "body": completion(prompt_of(line["body"]))},
        }
        for line, status in zip(lines, (200, 500, 200), strict=True)
    ]
    assert import_results(saved(tmp_path, results[::-1], encoding), cache) == {"replies": 2, "failed": 1}
    assert [(reply := cache.get(key)) and reply.text for key in keys] == ["prompt 0", None, "prompt 2"]


def test_gemini_batches_are_matched_by_id(tmp_path):
    cache = ReplyCache()
    keys, lines = exported("gemini", tmp_path, cache, JOINT)
    assert lines[0]["request"]["contents"][0]["parts"] == [{"text": "prompt 0"}]
    assert lines[0]["request"]["generationConfig"]["responseJsonSchema"]["required"] == ["cookies", "contact"]
    parts = [{"text": "Hmm.", "thought": True}, {"text": "YES"}]
    results = [
        {"key": lines[2]["key"], "response": {"candidates": [{"content": {"parts": parts}}]}},
        {"key": lines[0]["key"], "error": {"code": 13}},
        {"key": lines[1]["key"], "response": {"promptFeedback": {"blockReason": "SAFETY"}}},
    ]
    import_results(saved(tmp_path, results), cache)
    assert [(reply := cache.get(key)) and reply.text for key in keys] == [None, "", "YES"]


def test_a_batch_that_failed_for_its_temperature_says_what_to_do(tmp_path, caplog):
    cache = ReplyCache()
    keys, _ = exported("openai", tmp_path, cache)
    refused = {"status_code": 400, "body": {"error": {"message": "Unsupported value: 'temperature'"}}}
    assert import_results(saved(tmp_path, [{"custom_id": keys[0], "response": refused}]), cache)["failed"] == 1
    assert "temperature: null" in caplog.text


def test_a_wrong_results_file_stores_nothing(tmp_path):
    cache = ReplyCache()
    keys, lines = exported("openai", tmp_path, cache)
    good = {"custom_id": keys[0], "response": {"body": completion("NO")}}
    for wrong, message in (
        ({**good, "custom_id": "x"}, "no request"),
        (lines[1], "not the requests"),
        ([], "custom_id"),
    ):
        with pytest.raises(InputError, match=f"line 3: .*{message}"):
            import_results(saved(tmp_path, [good, wrong]), cache)
    assert cache.get(keys[0]) is None
