"""The extension's question about a page. If the page is the site's policy, the answer is its reading in display words.

If not, the answer says which links may lead to the policy.
"""

from typing import Literal, NotRequired

from starlette.responses import JSONResponse
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read.answers import answer_text
from smallprint.read.documents import NotAPolicy
from smallprint.read.predicates import purposes_of
from smallprint.read.reading import Grade, Phrase, Practice, Quote, Reading, Statement, place_of
from smallprint.read.vocabulary import DATA_TYPES, PHRASES, PRACTICES, PRIVEE_QUESTIONS, SAFEGUARDS
from smallprint.report import wording
from smallprint.report.view import View, view
from smallprint.server.page_survey import Survey
from smallprint.server.problems import Problem, refusal
from smallprint.server.service import Policy, Service
from smallprint.web.domains import registered_domain
from smallprint.web.links import is_of_site, is_providers

_LINKS_OFFERED = 4
# A page of fewer words may be only a policy's summary, or its introduction.
_SHORT_WORDS = 400
# A newsletter's line and a cookie notice together have fewer sentences about data than this.
_FEWEST_SENTENCES_UNTITLED = 8
_UNTITLED = "this page is not a privacy policy"
_CLOSED = "the text of its sections is not in the page until they are opened, and part of a policy gets no grade"


class Finding(TypedDict):
    label: str
    # A question's answer, or the purposes and limits of a practice.
    note: str
    evidence: list[Quote]


class PriveeQuestion(Finding):
    tone: Literal["good", "bad", "silent"]


class Group(TypedDict):
    practice: Practice
    heading: str
    findings: list[Finding]


class MarkedSegment(TypedDict):
    text: str
    phrases: list[Phrase]


class Explanation(TypedDict):
    """A reading in display words. Offsets count code points of a segment's text."""

    source: str
    grade: Grade
    verdict: str
    reading_time: str
    caveat: str
    # The grade's reasons, the plain answers, and who gets what.
    view: View
    # Privee's six, and which of them the policy is silent on.
    questions: list[PriveeQuestion]
    silence: str
    # The types of data by practice.
    groups: list[Group]
    legend: dict[str, str]
    segments: list[MarkedSegment]
    words: int
    # Whether it may be only a summary, and the links that may lead to a fuller policy.
    is_short: bool
    links: list[str]
    # Whether it is on another site than the page that linked to it.
    elsewhere: bool


def _explanation_of(reading: Reading, is_short: bool, links: list[str], elsewhere: bool) -> Explanation:
    shown = view(reading)
    groups = [_group(reading, practice) for practice in PRACTICES]
    silent = [name.replace("_", " ") for name in PRIVEE_QUESTIONS if not reading["answers"][name]["stated"]]
    return {
        "source": reading["source"],
        "grade": shown["grade"],
        "verdict": shown["verdict"],
        "reading_time": shown["reading_time"],
        "caveat": shown["caveat"],
        "view": shown,
        "questions": [_question(reading, name) for name in PRIVEE_QUESTIONS],
        "silence": f"Not mentioned: {', '.join(silent)}. Silence is no promise." if silent else "",
        "groups": [group for group in groups if group["findings"] or group["practice"] in ("collected", "shared")],
        "legend": PHRASES,
        "segments": [{"text": each["text"], "phrases": each["phrases"]} for each in reading["segments"]],
        "words": reading["readability"]["words"],
        "is_short": is_short,
        "links": links,
        "elsewhere": elsewhere,
    }


def _question(reading: Reading, name: str) -> PriveeQuestion:
    answer = reading["answers"][name]
    best = [answer["best"]] if answer["best"] else []
    others = [number for number in answer["evidence"] if number != best[0]["segment"]]
    return {
        "label": PRIVEE_QUESTIONS[name],
        "note": answer_text(answer),
        "tone": "silent" if not answer["stated"] else "good" if answer["value"] == (name in SAFEGUARDS) else "bad",
        "evidence": best
        + [Quote(segment=each, start=0, end=len(reading["segments"][each]["text"])) for each in others],
    }


def _group(reading: Reading, practice: Practice) -> Group:
    """As in the reading's own lists, what is sold is shared too."""
    practices: tuple[Practice, ...] = ("shared", "sold") if practice == "shared" else (practice,)
    by_type: dict[str, list[Statement]] = {name: [] for name in DATA_TYPES}
    for statement in reading["statements"]:
        if statement["practice"] in practices:
            by_type[statement["data_type"]].append(statement)
    findings = [
        Finding(label=DATA_TYPES[name], note=_note(found, practices), evidence=list(map(place_of, found)))
        for name, found in by_type.items()
        if found
    ]
    return {"practice": practice, "heading": PRACTICES[practice], "findings": findings}


def _note(statements: list[Statement], practices: tuple[Practice, ...]) -> str:
    purposes = wording.purposes_text(purposes_of(statements, *practices))
    limits = "with exceptions" if all(each["qualified"] for each in statements) else ""
    return ", ".join(filter(None, [purposes and f"for {purposes}", limits]))


class PageProblem(Problem):
    """With `not_a_policy` come the page's links to its policy, best first, and whether they lead to another site."""

    links: NotRequired[list[str]]
    elsewhere: NotRequired[bool]
    # Whether the page presents itself as a policy all the same.
    seems_policy: NotRequired[bool]


async def explain_page(service: Service, page: Policy, linked_from: str) -> Explanation | JSONResponse:
    if linked_from and is_providers(page.source, linked_from):
        return _refusal(page, f"it leads to the policy of another company, {registered_domain(page.source)}", [], False)
    survey = await service.survey(page, is_linked=bool(linked_from))
    seems_policy = survey.is_titled or survey.is_pointed_to
    # A policy's links to other sites are to the services that it uses.
    links = [link for link in survey.links if not seems_policy or is_of_site(link.url, page.source)]
    plain = [link.url for link in links if link.is_plain]
    try:
        if links and not seems_policy:
            raise NotAPolicy(_UNTITLED)
        reading = await _read_whole(service, page, survey)
    except NotAPolicy as error:
        offered = plain if survey.has_full_name else [link.url for link in links]
        return _refusal(page, str(error).removeprefix(f"{page.source}: "), offered, seems_policy)
    is_short = reading["readability"]["words"] < _SHORT_WORDS
    return _explanation_of(
        reading,
        is_short=is_short,
        links=plain[:_LINKS_OFFERED] if is_short or not survey.has_full_name else [],
        elsewhere=bool(linked_from) and not is_of_site(page.source, linked_from),
    )


async def _read_whole(service: Service, page: Policy, survey: Survey) -> Reading:
    """Silence earns a good grade, so a fragment must get none."""
    if survey.lacks_sections and (survey.is_titled or survey.is_pointed_to):
        raise NotAPolicy(_CLOSED)
    reading = await service.read(page)
    if survey.may_lack_sections and reading["readability"]["words"] < _SHORT_WORDS:
        raise NotAPolicy(_CLOSED)
    sentences = {(each["segment"], each["start"]) for each in reading["statements"]}
    if not survey.is_titled and len(sentences) < _FEWEST_SENTENCES_UNTITLED:
        raise NotAPolicy(_UNTITLED)
    return reading


def _refusal(page: Policy, detail: str, links: list[str], seems_policy: bool) -> JSONResponse:
    elsewhere = bool(links) and not is_of_site(links[0], page.source)
    return refusal("not_a_policy", detail, links=links[:_LINKS_OFFERED], elsewhere=elsewhere, seems_policy=seems_policy)
