"""The questions that a reader comes with, each answered in plain words and with the sentence that says it best."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read import predicates
from smallprint.read.outline import Outline
from smallprint.read.reading import Disclosure, Reading, Statement, place_of, quoted
from smallprint.read.versions.figures import periods_in
from smallprint.read.vocabulary import RIGHTS, TYPES
from smallprint.report import wording
from smallprint.report.excerpts import Excerpt, excerpt
from smallprint.report.who_gets_what import COLUMNS, UNNAMED, column_words, columns_of, limits_of

Tone = Literal["good", "mixed", "bad", "silent"]

QUOTE_CHARACTERS = 220


class Question(TypedDict):
    name: str
    question: str
    # A word or a few: "Yes", "Advertisers", "Not mentioned".
    answer: str
    tone: Tone
    # Which data, to whom, or with what limits. May be empty.
    detail: str
    evidence: Excerpt | None


class _Reply(NamedTuple):
    answer: str
    tone: Tone
    # The sentences of the detail, without their capitals and full stops. Empty ones are left out.
    details: Sequence[str] = ()
    # The best of these is quoted.
    findings: Sequence[Statement | Disclosure] = ()


_SILENCE = _Reply("Not mentioned", "silent")


def questions_of(reading: Reading, outline: Outline) -> list[Question]:
    replies = {
        "sale": ("Is your data sold?", _sale(reading)),
        "advertisers": ("Does it go to advertisers?", _advertisers(reading)),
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
            answer=reply.answer,
            tone=reply.tone,
            detail=" ".join(f"{wording.capitalised(each).rstrip('.')}." for each in reply.details if each),
            evidence=_best_sentence(reply.findings, outline),
        )
        for name, (question, reply) in replies.items()
    ]


def _best_sentence(findings: Sequence[Statement | Disclosure], outline: Outline) -> Excerpt | None:
    if (best := predicates.best_of(findings)) is None:
        return None
    spans = [span for each in findings if place_of(each) == place_of(best) for span in each["spans"]]
    return excerpt(outline.at(best), spans, QUOTE_CHARACTERS, points_back="practice" in best and not spans)


def _stating(reading: Reading, test: Callable[[Statement], object]) -> list[Statement]:
    return list(filter(test, reading["statements"]))


def _disclosing(reading: Reading, topic: str) -> list[Disclosure]:
    return [each for each in reading["disclosures"] if each["topic"] == topic]


def _is_general(statement: Statement) -> bool:
    return statement["data_type"] == "generic_personal"


def _types_text(statements: Sequence[Statement]) -> str:
    """Sensitive types first, and vague ones only where there are no others."""
    given = {each["data_type"] for each in statements}
    names = [name for name in TYPES if name in given and not TYPES[name].vague] or sorted(given)
    return wording.few([wording.type_text(name) for name in sorted(names, key=lambda name: not TYPES[name].sensitive)])


def _why(verb: str, statements: Sequence[Statement]) -> str:
    """The policy may give its purposes elsewhere, for all data at once."""
    purposes = wording.purposes_text(purpose for each in statements for purpose in each["purposes"])
    return f"{verb} for {purposes}" if purposes else f"{verb}, in a sentence that does not say why"


def _with_purposes(statements: Sequence[Statement]) -> Sequence[Statement]:
    """Those that both name their data and say why, where there are any."""
    return [each for each in statements if each["purposes"] and each["spans"]] or statements


def _denial_text(denials: Sequence[Statement]) -> str:
    return f"says it does not {wording.VERBS[denials[0]['practice']]} {_types_text(denials)}{limits_of(denials[0])}"


def _no(denials: Sequence[Statement], is_whole: Callable[[Statement], bool] = _is_general) -> _Reply:
    """The widest denial answers. One that has limits, or is about some of the data only, is no plain "No"."""
    whole = list(filter(is_whole, denials))
    plain = [each for each in whole if not limits_of(each)]
    if (best := predicates.best_of(plain or whole or denials)) is None:
        return _SILENCE
    alike = [each for each in plain or whole or denials if limits_of(each) == limits_of(best)]
    answer = "No" if plain else "No, with limits" if whole else "No, for some data"
    return _Reply(answer, "good" if plain else "mixed", [_denial_text(alike)], alike)


def _sale(reading: Reading) -> _Reply:
    denials = _stating(reading, lambda each: each["practice"] == "not_sold")
    if not (sales := _stating(reading, predicates.is_sale)):
        return _no(denials)
    buyers = wording.few(column_words([each for each in sales if each["recipients"]]))
    denied = "it also says that it does not sell" if any(map(_is_general, denials)) else ""
    return _Reply("Yes", "bad", [_types_text(sales), buyers and f"buyers include {buyers}", denied], sales)


def _advertisers(reading: Reading) -> _Reply:
    if given := _stating(reading, predicates.goes_to_advertisers):
        names = wording.few(list(dict.fromkeys(name for each in given for name in each["names"])))
        outright = [each for each in given if "advertisers" in each["recipients"]]
        return _Reply("Yes", "bad", [_types_text(given), names and f"it names {names}"], outright or given)
    if to_brokers := _stating(reading, predicates.goes_to_brokers):
        return _Reply("To data brokers", "bad", [_types_text(to_brokers)], to_brokers)

    def covers_advertisers(each: Statement) -> bool:
        is_to_them = not each["recipients"] or "advertisers" in each["recipients"]
        is_for_ads = not each["purposes"] or not {"advertising", "marketing"}.isdisjoint(each["purposes"])
        return each["practice"] == "denied" and is_to_them and is_for_ads

    return _no(_stating(reading, covers_advertisers))


def _columns_by_weight(statements: Sequence[Statement]) -> list[str]:
    """Buyers, advertisers and brokers come first, and then those whom the most sentences name."""
    counts = Counter(column for each in statements for column in columns_of(each))
    buyers = {column for each in statements if predicates.is_sale(each) for column in columns_of(each)}

    def rank(column: str) -> tuple[bool, bool, bool, int]:
        return column not in buyers, column not in ("advertisers", "data_brokers"), column == UNNAMED, -counts[column]

    return sorted(filter(counts.get, COLUMNS), key=rank)


def _location(reading: Reading) -> _Reply:
    about = _stating(reading, lambda each: each["data_type"] in ("location", "precise_location"))
    if given := list(filter(predicates.is_handed_over, about)):
        columns = _columns_by_weight(given)
        first, *others = (wording.in_sentence(COLUMNS[column]) for column in columns)
        to_first = [each for each in given if columns[0] in columns_of(each)]
        how = "sold" if any(map(predicates.is_sale, to_first)) else "shared"
        tests = (predicates.is_sale, predicates.goes_to_advertisers, predicates.goes_to_brokers)
        tone: Tone = "bad" if any(test(each) for test in tests for each in given) else "mixed"
        answer = wording.capitalised(first) + (", and others" if others else "")
        also = f"it also goes to {wording.listed(others)}" if others else ""
        return _Reply(answer, tone, [_why(how, to_first), also], _with_purposes(to_first))
    if collected := [each for each in about if each["practice"] == "collected"]:
        details = [_why("collected", collected)]
        if sharing_denials := [each for each in about if predicates.is_firm_denial(each, "denied")]:
            return _Reply("The company", "good", [*details, _denial_text(sharing_denials)], sharing_denials)
        if general := _stating(reading, lambda each: predicates.is_handed_over(each) and _is_general(each)):
            details.append(
                f"it may be in the personal information that goes to {wording.few(column_words(general), 2)}"
            )
        return _Reply("The company, at least", "mixed", details, _with_purposes(collected))
    collection_denials = [each for each in about if predicates.is_firm_denial(each, "not_collected")]
    if whole := [each for each in collection_denials if each["data_type"] == "location"]:
        return _Reply("Nobody", "good", [_denial_text(whole)], whole)
    # Not to sell it says the least.
    best = predicates.best_of([each for each in about if each["practice"] != "not_sold"] or about)
    return _Reply("Nobody is named", "mixed", [_denial_text([best])], [best]) if best else _SILENCE


def _sensitive_data(reading: Reading) -> _Reply:
    about = _stating(reading, predicates.is_sensitive)
    if held := list(filter(predicates.is_affirmed, about)):
        collected = [each for each in held if each["practice"] == "collected"]
        is_by_choice = all("by_choice" in each["marks"] for each in held)
        answer: tuple[str, Tone] = ("Only if you choose", "mixed") if is_by_choice else ("Yes", "bad")
        return _Reply(*answer, [_types_text(held)], collected or held)
    denials = [each for each in about if each["practice"] == "not_collected"]
    return _no(denials, is_whole=lambda each: each["data_type"] == "sensitive")


def _ai_training(reading: Reading) -> _Reply:
    denials = _disclosing(reading, "no_ai_training")
    if used := _stating(reading, predicates.trains_ai):
        places = [place_of(each) for each in used]
        is_denied_too = any(place_of(each) not in places for each in denials)
        return _Reply(
            "Yes", "bad", [_types_text(used), "it also rules out some training" if is_denied_too else ""], used
        )
    return _Reply("No", "good", [], denials) if denials else _SILENCE


def _retention(reading: Reading) -> _Reply:
    stated, by_rule = _disclosing(reading, "retention_period"), _disclosing(reading, "retention_criteria")
    # Not the marked words, which may be the "longer than a year" of "no longer than a year".
    named = {key: words for each in stated for key, words in periods_in(quoted(reading, each)).items()}
    periods = f"it names {wording.few(list(named.values()))}" if named else ""
    if unlimited := _disclosing(reading, "retention_unlimited"):
        return _Reply("Some of it indefinitely", "bad", [periods], unlimited)
    if stated and by_rule:
        return _Reply("Some periods are stated", "mixed", [periods, "other data has only a rule"], stated)
    if stated:
        return _Reply("For a stated time", "good", [periods], stated)
    rule = 'it gives only a rule, such as "as long as needed"'
    return _Reply("No period is stated", "mixed", [rule], by_rule) if by_rule else _SILENCE


def _rights(reading: Reading) -> _Reply:
    if not (offered := [name for name in RIGHTS if _disclosing(reading, name)]):
        return _SILENCE
    tone: Tone = "good" if {"right_of_access", "right_to_delete"} <= set(offered) else "mixed"
    # The sentence that grants the most rights is quoted.
    granting = [each for each in reading["disclosures"] if each["topic"] in RIGHTS]
    counts = Counter((each["segment"], each["start"]) for each in granting)
    most = max(counts.values())
    fullest = [each for each in granting if counts[each["segment"], each["start"]] == most]
    found = "to " + ", ".join(RIGHTS[name] for name in offered)
    missing = [words for name, words in RIGHTS.items() if name not in offered]
    not_found = f"not found: to {', '.join(missing)}" if 0 < len(missing) < len(offered) else ""
    return _Reply(f"{len(offered)} of the usual {len(RIGHTS)}", tone, [found, not_found], fullest)
