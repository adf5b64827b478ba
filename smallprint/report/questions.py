"""The questions that a reader comes with, each answered in plain words and with the sentence that says it best."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read import predicates
from smallprint.read.outline import Outline
from smallprint.read.reading import Disclosure, Reading, Statement
from smallprint.read.vocabulary import RIGHTS, TYPES
from smallprint.report import wording
from smallprint.report.excerpts import Excerpt, excerpt
from smallprint.report.sharing import COLUMNS, columns_of, limits_of, recipients_text, statement_excerpt

Tone = Literal["good", "mixed", "bad", "silent"]

QUOTE_CHARACTERS = 240
_MOST_NAMED = 4


class Question(TypedDict):
    name: str
    question: str
    # A word or a few: "Yes", "30 days", "Not mentioned".
    answer: str
    tone: Tone
    # Which data, to whom, or with what limits. May be empty.
    detail: str
    evidence: Excerpt | None


class _Reply(TypedDict):
    answer: str
    tone: Tone
    detail: str
    best: Statement | Disclosure | None


def questions_of(reading: Reading, outline: Outline) -> list[Question]:
    replies = {
        "sale": ("Is your data sold?", _sale(reading)),
        "ad_disclosure": ("Does it go to advertisers?", _advertisers(reading)),
        "location": ("Who gets your location?", _location(reading)),
        "sensitive_data": ("Is sensitive data collected?", _sensitive_data(reading)),
        "ai_training": ("Does your data train AI?", _ai_training(reading)),
        "retention": ("How long is it kept?", _retention(reading)),
        "rights": ("Which rights are offered?", _rights(reading)),
    }
    return [
        Question(
            name=name,
            question=question,
            answer=reply["answer"],
            tone=reply["tone"],
            detail=reply["detail"],
            evidence=_quoted(reply["best"], outline),
        )
        for name, (question, reply) in replies.items()
    ]


def _quoted(best: Statement | Disclosure | None, outline: Outline) -> Excerpt | None:
    if best is None:
        return None
    if "practice" in best:
        return statement_excerpt(best, outline, QUOTE_CHARACTERS)  # type: ignore[arg-type]
    return excerpt(outline.at(best), best["spans"], QUOTE_CHARACTERS)


def _reply(answer: str, tone: Tone, detail: str, findings: Iterable[Statement | Disclosure]) -> _Reply:
    detail = detail and wording.capitalised(detail).rstrip(".") + "."
    return {"answer": answer, "tone": tone, "detail": detail, "best": predicates.best_of(findings)}


def _silence(detail: str = "") -> _Reply:
    return _reply("Not mentioned", "silent", detail, [])


def _stating(reading: Reading, test: Callable[[Statement], bool]) -> list[Statement]:
    return list(filter(test, reading["statements"]))


def _disclosing(reading: Reading, *topics: str) -> list[Disclosure]:
    return [each for each in reading["disclosures"] if each["topic"] in topics]


def _few(words: Sequence[str]) -> str:
    more = len(words) - _MOST_NAMED
    return f"{', '.join(words[:_MOST_NAMED])} and {more} more" if more > 1 else wording.listed(words)


def _types_text(statements: Sequence[Statement]) -> str:
    """Sensitive types first, and vague ones only where there are no others."""
    given = {each["data_type"] for each in statements}
    names = [name for name in TYPES if name in given and not TYPES[name].vague] or sorted(given)
    return _few([wording.type_text(name) for name in sorted(names, key=lambda name: not TYPES[name].sensitive)])


def _no(denials: Sequence[Statement], verb: str) -> _Reply:
    """The widest denial answers. One that is limited is no plain "No"."""
    general = [each for each in denials if each["data_type"] == "generic_personal"]
    best = predicates.best_of([each for each in general if not limits_of(each)] or general or denials)
    if best is None:
        return _silence()
    is_plain = bool(general) and not limits_of(best)
    detail = f"says it does not {verb} {_types_text([best] if general else denials)}{limits_of(best)}"
    return _reply("No" if is_plain else "No, with limits", "good" if is_plain else "mixed", detail, [best])


def _sale(reading: Reading) -> _Reply:
    denials = _stating(reading, lambda each: each["practice"] == "not_sold")
    if not (sales := _stating(reading, predicates.is_sale)):
        return _no(denials, "sell")
    buyers = recipients_text([name for each in sales for name in each["recipients"]])
    detail = _types_text(sales) + (f", to {buyers}" if buyers else "")
    if any(each["data_type"] == "generic_personal" for each in denials):
        detail += ". Elsewhere it says that it does not sell"
    return _reply("Yes", "bad", detail, sales)


def _advertisers(reading: Reading) -> _Reply:
    if given := _stating(reading, predicates.goes_to_advertisers):
        names = _few(list(dict.fromkeys(name for each in given for name in each["names"])))
        by_name = [each for each in given if "advertisers" in each["recipients"]]
        return _reply("Yes", "bad", _types_text(given) + (f". Names {names}" if names else ""), by_name or given)
    if sold := _stating(reading, predicates.goes_to_brokers):
        return _reply("To data brokers", "bad", _types_text(sold), sold)

    def covers_advertisers(each: Statement) -> bool:
        is_to_them = not each["recipients"] or "advertisers" in each["recipients"]
        is_for_ads = not each["purposes"] or not {"advertising", "marketing"}.isdisjoint(each["purposes"])
        return each["practice"] == "denied" and is_to_them and is_for_ads

    return _no(_stating(reading, covers_advertisers), "share")


def _location(reading: Reading) -> _Reply:
    about = _stating(reading, lambda each: each["data_type"] in ("location", "precise_location"))
    if given := list(filter(predicates.is_handed_over, about)):
        columns = [name for name in COLUMNS if any(name in columns_of(each) for each in given)]
        first = [each for each in given if columns[0] in columns_of(each)]
        purposes = wording.purposes_text(purpose for each in first for purpose in each["purposes"])
        others = f". Also {recipients_text(columns[1:])}" if columns[1:] else ""
        is_traded = any(predicates.is_sale(each) or predicates.goes_to_advertisers(each) for each in given)
        detail = (f"for {purposes}" if purposes else "it does not say why") + others
        best = [each for each in first if each["purposes"]] or first
        return _reply(COLUMNS[columns[0]], "bad" if is_traded or "data_brokers" in columns else "mixed", detail, best)
    if collected := [each for each in about if each["practice"] == "collected"]:
        purposes = wording.purposes_text(purpose for each in collected for purpose in each["purposes"])
        general = _stating(
            reading, lambda each: predicates.is_handed_over(each) and each["data_type"] == "generic_personal"
        )
        detail = f"for {purposes}" if purposes else "it does not say why"
        if general and not any(predicates.is_firm_denial(each, "denied") for each in about):
            others = [words for name, words in COLUMNS.items() if any(name in columns_of(each) for each in general)]
            to_whom = _few([wording.in_sentence(words) for words in others])
            detail += f". It may be among the personal information that goes to {to_whom}"
        return _reply("The company", "mixed", detail, [each for each in collected if each["purposes"]] or collected)
    if (best := predicates.best_of(about)) is None:
        return _silence()
    verb = {"not_collected": "collect", "denied": "share", "not_sold": "sell"}[best["practice"]]
    is_plain = predicates.is_firm_denial(best, "not_collected") and best["data_type"] == "location"
    detail = f"says it does not {verb} {_types_text([best])}{limits_of(best)}"
    return _reply("Nobody" if is_plain else "Nobody is named", "good" if is_plain else "mixed", detail, [best])


def _sensitive_data(reading: Reading) -> _Reply:
    about = _stating(reading, predicates.is_sensitive)
    if held := list(filter(predicates.is_affirmed, about)):
        return _reply(
            "Yes", "bad", _types_text(held), [each for each in held if each["practice"] == "collected"] or held
        )
    if denials := [each for each in about if each["practice"] == "not_collected"]:
        is_plain = not any(map(limits_of, denials))
        detail = f"says it does not collect {_types_text(denials)}"
        return _reply("No" if is_plain else "No, with limits", "good" if is_plain else "mixed", detail, denials)
    return _silence()


def _ai_training(reading: Reading) -> _Reply:
    denials = _disclosing(reading, "no_ai_training")
    if used := _stating(reading, predicates.trains_ai):
        exception = ". Elsewhere it says that some data is not used so" if denials else ""
        return _reply("Yes", "bad", _types_text(used) + exception, used)
    return _reply("No", "good", "", denials) if denials else _silence()


def _retention(reading: Reading) -> _Reply:
    stated, by_rule = _disclosing(reading, "retention_period"), _disclosing(reading, "retention_criteria")
    texts = (reading["segments"][each["segment"]]["text"][start:end] for each in stated for start, end in each["spans"])
    periods = _few(list(dict.fromkeys(texts)))
    if unlimited := _disclosing(reading, "retention_unlimited"):
        return _reply("Some of it indefinitely", "bad", periods and f"it also names {periods}", unlimited)
    if stated and by_rule:
        return _reply(
            "Some periods are stated", "mixed", f"{periods or 'some has a period'}; the rest by a rule", stated
        )
    if stated:
        return _reply("For a stated time", "good", periods, stated)
    return (
        _reply("No period is stated", "mixed", 'it gives a rule, such as "as long as needed"', by_rule)
        if by_rule
        else _silence()
    )


def _rights(reading: Reading) -> _Reply:
    offered = [name for name in RIGHTS if _disclosing(reading, name)]
    if not offered:
        return _silence()
    detail = "to " + wording.listed([RIGHTS[name] for name in offered])
    best = _disclosing(reading, "right_to_delete") or _disclosing(reading, offered[0])
    has_the_basics = {"right_of_access", "right_to_delete"} <= set(offered)
    return _reply(f"{len(offered)} of {len(RIGHTS)}", "good" if has_the_basics else "mixed", detail, best)
