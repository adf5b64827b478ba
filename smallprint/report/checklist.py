"""Which disclosures of the GDPR and the CCPA a policy has a sentence for. It cannot say whether a law is met."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from smallprint.read import predicates
from smallprint.read.outline import Line, Outline
from smallprint.read.reading import Disclosure, Reading, Statement
from smallprint.read.vocabulary import VAGUE_TYPES
from smallprint.report.excerpts import Excerpt, excerpt

Law = Literal["GDPR", "CCPA"]
Findings = Sequence[Statement | Disclosure]
Search = Callable[[Reading], Findings]

MOST_SENTENCES = 5


class Item(NamedTuple):
    name: str
    law: Law
    article: str
    text: str
    search: Search


class Check(TypedDict):
    name: str
    law: Law
    article: str
    text: str
    result: Literal["found", "not found"]
    # The best sentence comes first.
    evidence: list[Excerpt]


def _disclosed(*topics: str) -> Search:
    return lambda reading: [each for each in reading["disclosures"] if each["topic"] in topics]


def _stated(*tests: Callable[[Statement], bool]) -> Search:
    """The statements that pass the first test that any passes."""

    def search(reading: Reading) -> Findings:
        return next((found for test in tests if (found := list(filter(test, reading["statements"])))), [])

    return search


def _names_collected_data(each: Statement) -> bool:
    return each["practice"] == "collected" and each["data_type"] not in VAGUE_TYPES


def _gives_a_purpose(each: Statement) -> bool:
    return each["practice"] == "collected" and bool(each["purposes"])


def _names_a_recipient(each: Statement) -> bool:
    return predicates.is_handed_over(each) and bool(each["recipients"] or each["names"])


def _names_a_buyer(each: Statement) -> bool:
    return predicates.is_sale(each) and _names_a_recipient(each)


def _names_shared_data(each: Statement) -> bool:
    return each["practice"] == "shared" and each["data_type"] not in VAGUE_TYPES


def _names_sold_data(each: Statement) -> bool:
    return each["practice"] == "sold" and each["data_type"] not in VAGUE_TYPES


def _shares_nothing(each: Statement) -> bool:
    return predicates.is_firm_denial(each, "denied") and each["data_type"] == "generic_personal"


def _denies_selling(each: Statement) -> bool:
    return each["practice"] == "not_sold"


_CONTACT, _RETENTION = _disclosed("controller_contact"), _disclosed("retention_period", "retention_criteria")
_CATEGORIES, _PURPOSES = _stated(_names_collected_data), _stated(_gives_a_purpose)
_SOURCES, _RECIPIENTS = _stated(predicates.comes_from_others), _stated(_names_a_recipient, _shares_nothing)
_SOLD, _SHARED = _stated(_names_sold_data, _denies_selling), _stated(_names_shared_data, _shares_nothing)
_SIGNALS = _disclosed("honours_signals", "ignores_signals")

_GDPR_RIGHTS = "13(2)(b), 14(2)(c)"
# Regulation (EU) 2016/679.
_GDPR = {
    "contact": ("13(1)(a), 14(1)(a)", "Contact details", _CONTACT),
    "purposes": ("13(1)(c), 14(1)(c)", "Purposes of processing", _PURPOSES),
    "legal_basis": ("13(1)(c), 14(1)(c)", "Legal basis", _disclosed("legal_basis")),
    "categories": ("14(1)(d)", "Categories of data", _CATEGORIES),
    "recipients": ("13(1)(e), 14(1)(e)", "Recipients, or that there are none", _RECIPIENTS),
    "transfers": ("13(1)(f), 14(1)(f)", "Transfers to other countries", _disclosed("transfer_abroad")),
    "retention": ("13(2)(a), 14(2)(a)", "Storage period, or its criteria", _RETENTION),
    "access": (_GDPR_RIGHTS, "Right of access", _disclosed("right_of_access")),
    "rectification": (_GDPR_RIGHTS, "Right to rectification", _disclosed("right_to_correct")),
    "erasure": (_GDPR_RIGHTS, "Right to erasure", _disclosed("right_to_delete")),
    "objection": (_GDPR_RIGHTS, "Right to object, restrict or withdraw consent", _disclosed("right_to_object")),
    "portability": (_GDPR_RIGHTS, "Right to portability", _disclosed("right_to_portability")),
    "complaint": ("13(2)(d), 14(2)(e)", "Right to complain to an authority", _disclosed("right_to_complain")),
    "sources": ("14(2)(f)", "Data from other sources", _SOURCES),
    "automated_decisions": ("13(2)(f), 14(2)(g)", "Automated decisions", _disclosed("automated_decisions")),
}
# California Code of Regulations, title 11, section 7011(e).
_CCPA = {
    "categories": ("(1)(A)", "Categories collected", _CATEGORIES),
    "sources": ("(1)(B)", "Data from other sources", _SOURCES),
    "purposes": ("(1)(C)", "Purposes of collecting", _PURPOSES),
    "sold": ("(1)(D)", "Categories sold or shared, or a denial", _SOLD),
    "buyers": ("(1)(E)", "To whom they are sold or shared", _stated(_names_a_buyer)),
    "disclosed": ("(1)(H)", "Categories disclosed, or that there are none", _SHARED),
    "know": ("(2)", "Right to know", _disclosed("right_of_access")),
    "delete": ("(2)", "Right to delete", _disclosed("right_to_delete")),
    "correct": ("(2)", "Right to correct", _disclosed("right_to_correct")),
    "opt_out": ("(2)", "Right to opt out of sale or sharing", _disclosed("right_to_opt_out")),
    "limit": ("(2)", "Right to limit the use of sensitive data", _disclosed("right_to_limit_sensitive")),
    "non_discrimination": ("(2)", "No discrimination for using rights", _disclosed("non_discrimination")),
    "signals": ("(3)(F)", "Opt-out signals, or Do Not Track", _SIGNALS),
    "contact": ("(3)(J)", "A contact for questions", _CONTACT),
    "last_updated": ("(4)", "Date of the last update", _disclosed("last_updated")),
}
ITEMS = (
    *(Item(f"gdpr_{name}", "GDPR", f"Art. {at}", text, search) for name, (at, text, search) in _GDPR.items()),
    *(
        Item(f"ccpa_{name}", "CCPA", f"11 CCR § 7011(e){at}", text, search)
        for name, (at, text, search) in _CCPA.items()
    ),
)

NOTE = (
    '"Found" means that a sentence speaks of the item, and not that it says all that the law asks. An item that is '
    '"not found" may not apply to this company, or may be in another document.'
)
NOT_CHECKED: dict[Law, tuple[str, ...]] = {
    "GDPR": (
        "The controller's identity and its representative: Art. 13(1)(a), 14(1)(a)",
        "The data protection officer: Art. 13(1)(b), 14(1)(b)",
        "Which legitimate interests are pursued: Art. 13(1)(d), 14(2)(b)",
        "Adequacy decisions and safeguards for transfers: Art. 13(1)(f), 14(1)(f)",
        "Objecting, restricting and withdrawing consent, each on its own: Art. 13(2)(b) and (c), 14(2)(c) and (d)",
        "Whether data must be provided, and what follows if it is not: Art. 13(2)(e)",
        "Which the other sources are, and whether they are public: Art. 14(2)(f)",
        "The logic and consequences of automated decisions: Art. 13(2)(f), 14(2)(g)",
        "When the information is given, and notice of new purposes: Art. 13(1), 13(3), 14(3), 14(4)",
    ),
    "CCPA": (
        "That the lists cover the last 12 months, in the statute's categories: § 7011(e)(1)",
        "The purposes of selling, sharing and disclosing: § 7011(e)(1)",
        "Selling or sharing the data of consumers under 16: § 7011(e)(1)(G), (e)(3)(I)",
        "Whether sensitive data is used beyond the permitted purposes: § 7011(e)(1)",
        "Rights about automated decision-making technology: § 7011(e)(2)",
        "How to make a request, and how it is verified: § 7011(e)(3)(A) to (E)",
        "Frictionless opt-out signals, and authorised agents: § 7011(e)(3)(G), (H)",
        "Large businesses' counts of requests: § 7011(e)(5)",
        "The policy's format and placement, and the separate notices: § 7003, § 7011(c), (d), § 7012 to 7016",
    ),
}


def checklist(reading: Reading, outline: Outline | None = None) -> list[Check]:
    lines = outline or Outline(reading)

    def check(item: Item) -> Check:
        by_sentence: dict[Line, Statement | Disclosure] = {}
        for each in sorted(item.search(reading), key=predicates.merit, reverse=True):
            by_sentence.setdefault(lines.at(each), each)
        found = list(by_sentence.values())
        # A right is often granted once for each region. Flows run to hundreds, and "Who gets what" has them all.
        cited = found[: MOST_SENTENCES if found and "topic" in found[0] else 1]
        return Check(
            name=item.name,
            law=item.law,
            article=item.article,
            text=item.text,
            result="found" if cited else "not found",
            evidence=[excerpt(lines.at(each), each["spans"]) for each in cited],
        )

    return list(map(check, ITEMS))
