"""From a provider's JSON to a reply, and from that to YES or NO. What cannot be read is no answer, with a reason."""

import json
import math
import re
from itertools import accumulate
from typing import Any, NamedTuple

from scipy.special import expit

from finetune.endpoints.exchange import Reply, ReplyFormat

# With less of the probability than this on YES and NO, the model is not answering, and their odds mean nothing.
MIN_ANSWER_MASS = 0.02
# The tokens that each answer can start with. SmolLM2 writes YES as `Y`, `ES`.
_FIRST_TOKENS = (("NO", "N"), ("YES", "YE", "Y"))
MALFORMED = (AttributeError, LookupError, TypeError, ValueError, OverflowError)
_THINKING_OPENS = re.compile(r"<think>|\[THINK\]|<\|channel\|>")
_THINKING = re.compile(r".*(</think>|\[/THINK\]|<\|channel\|>final<\|message\|>)", re.DOTALL)
FAILED, UNREADABLE, CUT_OFF, UNQUOTED = "request failed", "unreadable", "cut off", "quote not in the segment"
# The word must stand alone or before punctuation: "No one can tell" and "YES or NO" are not answers.
_WORD = re.compile(
    r"\W{0,20}(?:(?:the )?(?:final )?answer(?: is)?\W{1,20})?(yes|no)[*_`\"']{0,3}"
    r"(?: {0,9}(?:$|[\r\n.,;:!(\u2013\u2014])| - )",
    re.IGNORECASE,
)


def _without_thinking(text: str) -> str:
    """A thinking block that was never closed holds no answer."""
    thinking = _THINKING.match(text)
    return _THINKING_OPENS.split(text[thinking.end() if thinking else 0 :])[0].strip()


def refuses_sampling(error: str) -> bool:
    """Whether an error says that the model takes no temperature or top-p, as OpenAI's and Anthropic's newest do."""
    return bool(re.search("temperature|top_p", error) and re.search("(?i)unsupported|not support|deprecated", error))


def from_chat_completion(response: Any) -> Reply:
    try:
        choice, usage = response["choices"][0], response.get("usage") or {}
        message, positions = choice["message"], (choice.get("logprobs") or {}).get("content") or []
        return Reply(
            text=_text(message.get("content") or message.get("refusal") or ""),
            probability=_probability(_answer_positions(positions, message)),
            cut_off=choice.get("finish_reason") == "length",
            **_token_counts(usage.get("prompt_tokens"), usage.get("total_tokens")),
        )
    except MALFORMED:
        return Reply(error="the response is not a chat completion")


def from_gemini(response: Any) -> Reply:
    """Gemini's own format, which its batch files use. A blocked prompt has feedback and no candidate."""
    try:
        candidate = {} if "blockReason" in response.get("promptFeedback", {}) else response["candidates"][0]
        parts, usage = candidate.get("content", {}).get("parts", []), response.get("usageMetadata", {})
        return Reply(
            text=_text("".join(part.get("text", "") for part in parts if not part.get("thought"))),
            cut_off=candidate.get("finishReason") == "MAX_TOKENS",
            **_token_counts(usage.get("promptTokenCount"), usage.get("totalTokenCount")),
        )
    except MALFORMED:
        return Reply(error="the response is not one of Gemini's")


def _text(content: str) -> str:
    # A reply that is cut off can end in half a character.
    return content.encode(errors="replace").decode()


def _token_counts(prompt: int | None, total: int | None) -> dict[str, Any]:
    """From the total, since providers differ on whether thinking counts as completion."""
    if prompt is None or total is None:
        return {}
    return {"prompt_tokens": int(prompt), "reply_tokens": int(total) - int(prompt)}


def _answer_positions(positions: list[dict[str, Any]], message: dict[str, Any]) -> list[dict[str, Any]]:
    """The tokens that follow any thinking. None do, if it never ended."""
    tokens = [position["token"] for position in positions]
    written = "".join(tokens)
    if thinking := _THINKING.match(written):
        ends = accumulate(map(len, tokens))
        return [position for position, end in zip(positions, ends, strict=True) if end > thinking.end()]
    # A server may move thinking to a field of its own, and still list its tokens.
    reasoning = (message.get("reasoning_content") or message.get("reasoning") or "").strip()
    lists_thinking = reasoning and (not message.get("content") or reasoning in written)
    return [] if lists_thinking or _THINKING_OPENS.match(written.lstrip()) else positions


def _probability(positions: list[dict[str, Any]]) -> float | None:
    """The odds of YES against NO at the first word, each by its likeliest spelling."""
    word = next((each for each in positions if any(map(str.isalpha, each["token"]))), None)
    if not word or not word.get("top_logprobs"):
        return None
    listed = [(each["token"].strip().upper(), each["logprob"]) for each in word["top_logprobs"]]
    listed = [(token, float(logprob)) for token, logprob in listed if logprob is not None]
    found = [[logprob for token, logprob in listed if token in firsts] for firsts in _FIRST_TOKENS]
    if not sum(math.exp(logprob) for each in found for logprob in each) >= MIN_ANSWER_MASS:
        return None
    # An answer that is not listed is no likelier than the last that is, nor than all that the list leaves over.
    left_over = max(1 - sum(math.exp(logprob) for _, logprob in listed), 1e-12)
    ceiling = min(math.log(left_over), *(logprob for _, logprob in listed))
    no, yes = (max(each, default=ceiling) for each in found)
    return float(expit(yes - no))


class Answer(NamedTuple):
    """The probability of YES, or NaN with the reason."""

    score: float
    problem: str | None = None


def read_answers(reply: Reply, form: ReplyFormat, segment: str) -> list[Answer]:
    """One answer for each of the form's labels."""
    if reply.error:
        return [Answer(math.nan, FAILED)] * len(form.labels)
    text = _without_thinking(reply.text)
    # The odds in a reply that was cut off before it said anything are those of a word of its thinking.
    if reply.probability is not None and (text or not reply.cut_off):
        return [Answer(reply.probability)]
    fields = _json_object(text)
    entries = [fields.get(label.casefold()) for label in form.labels]
    if len(entries) == 1 and entries[0] is None:
        entries = [fields or text]
    missing = Answer(math.nan, CUT_OFF if reply.cut_off else UNREADABLE)
    return [_read_entry(entry, form.quoted, segment) or missing for entry in entries]


def _json_object(text: str) -> dict[str, Any]:
    """The object that starts at the first brace, which may be inside a code fence or after a sentence."""
    decoder = json.JSONDecoder(strict=False, object_hook=lambda found: {k.casefold(): v for k, v in found.items()})
    try:
        return decoder.raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        return {}


def _read_entry(entry: Any, quoted: bool, segment: str) -> Answer | None:
    fields = entry if isinstance(entry, dict) else {"answer": entry}
    said = fields.get("answer")
    if isinstance(said, str) and (word := _WORD.match(said)):
        said = word[1].lower() == "yes"
    if not isinstance(said, bool):
        return None
    if said and quoted and not _is_quoted(fields.get("quote"), segment):
        return Answer(math.nan, UNQUOTED)
    return Answer(float(said))


def _is_quoted(quote: Any, segment: str) -> bool:
    """Case, spacing and punctuation may differ, since models straighten quotes and dashes."""
    letters = _letters(quote) if isinstance(quote, str) else ""
    return len(letters) > 1 and letters in _letters(segment)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
