"""The legal checklist, from labelled readings."""

import pytest
from labelled_readings import flow, labelled_reading
from rich.console import Console

from smallprint.report.checklist import ITEMS, checklist
from smallprint.report.reading_page import render_page
from smallprint.report.reading_terminal import print_reading

SENTENCE = "This sentence says it."


def found(*labels):
    checks = checklist(labelled_reading({"Welcome to our shop.": [], SENTENCE: list(labels)}))
    assert [each["name"] for each in checks] == [item.name for item in ITEMS]
    for each in checks:
        assert (each["result"], [quote["text"] for quote in each["evidence"]]) in [
            ("found", [SENTENCE]),
            ("not found", []),
        ]
    return {each["name"] for each in checks if each["result"] == "found"}


CASES = [
    ("controller_contact", "gdpr_contact ccpa_contact"),
    ("legal_basis", "gdpr_legal_basis"),
    ("transfer_abroad", "gdpr_transfers"),
    ("retention_period", "gdpr_retention"),
    ("retention_criteria", "gdpr_retention"),
    ("retention_unlimited", ""),
    ("right_of_access", "gdpr_access ccpa_know"),
    ("right_to_correct", "gdpr_rectification ccpa_correct"),
    ("right_to_delete", "gdpr_erasure ccpa_delete"),
    ("right_to_object", "gdpr_objection"),
    ("right_to_portability", "gdpr_portability"),
    ("right_to_complain", "gdpr_complaint"),
    ("automated_decisions", "gdpr_automated_decisions"),
    ("right_to_opt_out", "ccpa_opt_out"),
    ("right_to_limit_sensitive", "ccpa_limit"),
    ("non_discrimination", "ccpa_non_discrimination"),
    ("ignores_signals", "ccpa_signals"),
    ("last_updated", "ccpa_last_updated"),
    (flow("collected", "contact"), "gdpr_categories ccpa_categories"),
    (flow("collected", "generic_personal"), ""),
    (flow("not_collected", "contact", purposes=["marketing"]), ""),
    (flow("collected", "generic_personal", purposes=["marketing"]), "gdpr_purposes ccpa_purposes"),
    (flow("collected", "generic_personal", marks=["from_others"]), "gdpr_sources ccpa_sources"),
    (flow("shared", "contact"), "ccpa_disclosed"),
    (flow("shared", "generic_personal", recipients=["partners"]), "gdpr_recipients"),
    (flow("shared", "aggregated", recipients=["partners"]), ""),
    (flow("not_shared", "generic_personal"), "gdpr_recipients ccpa_disclosed"),
    (flow("not_shared", "generic_personal", recipients=["advertisers"]), ""),
    (flow("sold", "location", recipients=["advertisers"]), "ccpa_sold ccpa_buyers gdpr_recipients"),
    (flow("not_sold", "generic_personal"), "ccpa_sold"),
]


@pytest.mark.parametrize(("label", "names"), CASES)
def test_a_finding_ticks_its_items_and_no_others(label, names):
    assert found(label) == set(names.split())


def test_every_item_can_be_found():
    assert found(*(label for label, _ in CASES)) == {item.name for item in ITEMS}


def test_a_right_cites_a_few_sentences_with_the_best_first():
    rambling = f"You may {'at any time, ' * 30}ask us to delete it."
    plain = [f"In state {number} you may delete it." for number in range(5)]

    def cited(sentences):
        checks = checklist(labelled_reading({each: ["right_to_delete"] for each in sentences}))
        return [quote["text"] for each in checks if each["name"] == "ccpa_delete" for quote in each["evidence"]]

    assert cited([rambling, plain[0]]) == [plain[0], rambling]
    assert cited([rambling, *plain]) == plain


def test_the_page_and_the_terminal_give_the_article_the_sentence_and_what_is_not_checked():
    reading = labelled_reading({"You may complain to the authority.": ["right_to_complain"]})
    console = Console(record=True, width=200)
    print_reading(reading, None, console, everything=True)
    printed, page = console.export_text(), render_page(reading)
    assert 'Art. 13(2)(d), 14(2)(e): found\n    "You may complain to the authority."' in printed
    assert "Right to delete, 11 CCR § 7011(e)(2): not found" in printed
    assert "GDPR: 1 of 15 disclosures found" in page and "CCPA: 0 of 15 disclosures found" in page
    for shown in (printed, page):
        assert "The data protection officer: Art. 13(1)(b)" in shown and "complian" not in shown.lower()
