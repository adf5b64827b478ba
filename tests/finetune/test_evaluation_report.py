import io
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from rich.console import Console

from finetune.display.results import verdict
from finetune.evaluation.intervals import compare_systems
from finetune.evaluation.metrics import Predictions, worst_mistakes
from finetune.evaluation.report import conclusions, print_report, render_report

LABELS = ["cookies", "computer_information", "survey"]
MARKUP = '"><script>[/bold]$\\frac$:smile:{{7*7}}'
SPLIT = {
    "scored": "test",
    "by": "policy",
    "folds": None,
    "test_rows": 90,
    "test_policies": 18,
    "test_texts_in_training": 7,
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        if self.tags[-1:] != ["style"]:
            self.text += data


def figures_of(rows, labels, systems):
    figures = compare_systems(rows, labels, {name: [predictions] for name, predictions in systems.items()})
    return figures | {"conclusions": conclusions(figures)}


def evaluation(labels=LABELS, names=("tuned", "base", "tfidf"), text="We share it.", **fields):
    """A common label, a thin one and one with no positives; the last system failed five times."""
    random = np.random.default_rng(0)
    truth = np.column_stack([np.arange(90) % 3 == 0, np.arange(90) % 20 == 0, np.zeros(90, dtype=bool)])
    rows = [
        {
            "policy_id": f"policy-{index // 5}",
            "segment_id": index,
            "text": f"{text} End of {index}.",
            "labels": [labels[column] for column in np.flatnonzero(line)],
        }
        for index, line in enumerate(truth)
    ]
    systems = {}
    for name, noise in zip(names, (0.15, 0.6, 0.3), strict=False):
        scores = random.normal(0.3 + 0.4 * truth, noise).clip(0, 1)
        systems[name] = Predictions(scores, scores > 0.5)
    scores[:5, 0] = np.nan
    report = {
        **figures_of(rows, labels, systems),
        "seeds": {},
        "thresholds": [{name: dict.fromkeys(labels, 0.5) for name in systems}],
        "title": "Sharing",
        "meaning": "shared with or collected by a third party",
        "model": "tiny/model",
        "split": SPLIT,
        "notes": ["The sample is model-labelled.", "Training stopped early."],
        "licence": "research use only",
        **fields,
    }
    return report, rows, labels, systems


def terminal_text(report, *_):
    output = io.StringIO()
    print_report(report, Console(file=output, width=80, color_system=None))
    return output.getvalue()


def page_of(report, rows, _, systems):
    return Page(render_report(report, rows, systems))


def page_text(*arguments):
    return page_of(*arguments).text


@pytest.fixture(params=[terminal_text, page_text])
def words(request):
    return lambda *arguments: " ".join(request.param(*arguments).split())


def test_report_says_what_was_measured_and_what_to_beware_of(words):
    report, *rest = evaluation()
    shown = words(report, *rest)
    for expected in (
        *(report[key] for key in ("title", "meaning", "model", "licence")),
        *report["notes"],
        *report["conclusions"],
        "Split by policy",
        "also occur in training: 7.",
        "unreadable answers from tfidf: 5.",
        "under 10 test positives",
        "no test positives has no F1",
    ):
        assert expected in shown
    assert "same policies" not in shown
    assert re.search(r"computer_information ?\*", shown)
    assert not re.search(r"cookies ?\*", shown)


def test_split_by_segment_admits_shared_policies_even_with_a_lone_system(words):
    shown = words(*evaluation(names=["tuned"], split={**SPLIT, "by": "segment", "folds": 5}))
    assert "the same policies can be in training and test" in shown
    assert "5-fold cross-validation" in shown
    assert "Paired differences" not in shown


def test_every_f1_and_difference_is_shown_with_its_interval(words):
    report, *rest = evaluation()
    shown = words(report, *rest)
    for group, form in (("systems", "{:.2f} ({:.2f}-{:.2f})"), ("differences", "{:+.2f} ({:+.2f}, {:+.2f})")):
        for figures in report[group].values():
            cookies = figures["attributes"]["cookies"]
            assert form.format(cookies["f1"], *cookies["f1_interval"]) in shown
            assert form.format(figures["macro_f1"], *figures["macro_f1_interval"]) in shown
            assert form.format(figures["micro_f1"], *figures["micro_f1_interval"]) in shown


def test_no_winner_is_named_when_every_label_is_thin(words):
    report, *rest = evaluation()
    assert ") better" in words(report, *rest)
    report["systems"]["tuned"]["attributes"]["cookies"]["thin"] = True
    assert ") better" not in words(report, *rest)


def test_the_conclusions_say_which_system_is_better_only_where_the_interval_shows_it():
    _, rows, labels, systems = evaluation()
    good, poor = systems["tuned"], systems["base"]
    better, same = figures_of(rows, labels, {"a": good, "b": poor, "c": good})["conclusions"]
    assert better.startswith("a is better than b: macro F1 0.")
    assert same.startswith("a is not clearly better or worse than c") and "+0.000 to +0.000" in same
    assert figures_of(rows, labels, {"b": poor, "a": good})["conclusions"][0].startswith("b is worse than a")
    few = {name: Predictions(each.scores[:20], each.predicted[:20]) for name, each in systems.items()}
    assert "so few positives" in figures_of(rows[:20], labels, few)["conclusions"][0]


def test_page_shows_each_threshold_or_its_range_over_folds():
    folds = [{"tuned": dict(zip(LABELS, (cut, 0.99971, 0.0421), strict=True))} for cut in (0.625, 0.375)]
    shown = page_text(*evaluation(names=["tuned"], thresholds=folds))
    assert all(expected in shown for expected in ("0.375 to 0.625", "0.99971", "0.0421"))


def test_terminal_rows_fit_80_columns():
    report, *_ = evaluation()
    lines = terminal_text(report).splitlines()
    details, f1, differences = (line.split() for line in lines if line.startswith("computer_information*"))
    figures = [system["attributes"]["computer_information"] for system in report["systems"].values()]
    expected = [f"{system[name]:.2f}" for system in figures for name in ("precision", "recall", "average_precision")]
    assert details[1:] == ["5", *expected]
    assert len(f1) == len(differences) == 7


def test_terminal_folds_a_long_label_and_cuts_nothing():
    shown = terminal_text(*evaluation(labels=["Q" * 70, *LABELS[1:]]))
    assert shown.count("Q") == 3 * 70
    assert "…" not in shown


def test_terminal_shows_markup_as_text_and_drops_escape_codes():
    fields = dict.fromkeys(("title", "meaning", "model", "licence"), MARKUP)
    shown = terminal_text(*evaluation(["[/b]:smile:", "\x1b[2J", "c"], ("[/a]", "[red]"), notes=[MARKUP], **fields))
    assert shown.count(MARKUP) == 5
    assert shown.count("[/b]:smile:") == 3
    assert "[/a] minus [red]" in shown
    assert "\x1b" not in shown


def test_page_shows_markup_as_text():
    fields = dict.fromkeys(("title", "meaning", "model", "licence"), MARKUP)
    page = page_of(*evaluation([MARKUP, "b", "c"], (MARKUP, "base"), MARKUP, notes=[MARKUP], **fields))
    assert "script" not in page.tags
    assert f"{MARKUP} End of" in page.text
    assert any(name == "aria-label" and MARKUP in value for name, value in page.attributes)


def test_page_is_self_contained_with_a_chart_for_each_label_that_has_positives():
    page = page_of(*evaluation())
    charts = [value for name, value in page.attributes if name == "aria-label" and "curves for" in value]
    assert [chart.split()[3] for chart in charts] == ["cookies.", "computer_information."]
    assert not [name for name, _ in page.attributes if name in ("src", "href", "xlink:href")]


def test_page_quotes_the_first_systems_mistakes_in_full():
    report, rows, labels, systems = evaluation(text="A long clause. " * 200)
    shown = page_text(report, rows, labels, systems)
    mistakes = worst_mistakes(rows, labels, systems["tuned"], 20)
    assert {mistake["truth"] for mistake in mistakes} == {False, True}
    assert all(mistake["text"] in shown for mistake in mistakes)


def test_page_survives_a_system_that_never_answered():
    report, rows, labels, systems = evaluation()
    systems["tuned"].scores[:] = np.nan
    assert "answers from tuned: 270." in page_text(report | figures_of(rows, labels, systems), rows, labels, systems)


@pytest.mark.parametrize(
    ("bounds", "thin", "word"),
    [([0.1, 0.2], False, "better"), ([-0.2, -0.1], False, "worse"), ([0, 0.2], False, ""), ([0.1, 0.2], True, "")],
)
def test_verdict_needs_an_interval_clear_of_zero_and_enough_positives(bounds, thin, word):
    assert verdict(bounds, thin) == word


def test_worst_mistakes_alternate_kinds_from_the_most_confident_and_skip_failures():
    truth = [False, False, False, True, True, True, True, False]
    scores = np.array([[0.3], [0.6], [0.4], [0.1], [0.01], [np.nan], [0.9], [0.1]])
    rows = [
        {"policy_id": "p", "segment_id": index, "text": f"text {index}", "labels": ["cookies"] * positive}
        for index, positive in enumerate(truth)
    ]
    predictions = Predictions(scores, scores > 0.2)
    assert [mistake["segment_id"] for mistake in worst_mistakes(rows, ["cookies"], predictions, 9)] == [1, 4, 2, 3, 0]
    assert worst_mistakes(rows, ["cookies"], predictions, 1) == [
        {"policy_id": "p", "segment_id": 1, "label": "cookies", "truth": False, "score": 0.6, "text": "text 1"}
    ]
