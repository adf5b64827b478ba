import json
import tracemalloc
from statistics import mean, stdev

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score, precision_recall_fscore_support

from finetune.evaluation import intervals
from finetune.evaluation.intervals import compare_systems
from finetune.evaluation.metrics import Predictions, summarise

LABELS = ["cookies", "contact", "health"]


def rows_of(truth, policies):
    return [
        {"policy_id": policy, "segment_id": index, "text": "", "labels": [LABELS[at] for at in np.flatnonzero(line)]}
        for index, (line, policy) in enumerate(zip(truth, policies, strict=True))
    ]


def compare(rows, labels, systems, seed=0):
    return compare_systems(rows, labels, {name: [predictions] for name, predictions in systems.items()}, seed)


def noisy(truth, seed, noise=0.3):
    """Scores rounded so that many tie."""
    scores = np.random.default_rng(seed).normal(0.3 + 0.4 * truth, noise).clip(0, 1).round(1)
    return Predictions(scores, scores > 0.5)


@pytest.fixture
def truth():
    """120 rows, whose last label is positive in the first two only."""
    truth = np.random.default_rng(0).random((120, 3)) < [0.4, 0.2, 0]
    truth[:2, 2] = True
    return truth


def test_point_estimates_match_scikit_learn(truth):
    predictions = noisy(truth, 1)
    predictions.predicted[:, 1] = False
    summary = summarise(truth, predictions, LABELS)

    expected = precision_recall_fscore_support(truth, predictions.predicted, zero_division=0)
    expected += (average_precision_score(truth, predictions.scores, average=None),)
    for figure, values in zip(["precision", "recall", "f1", "support", "average_precision"], expected, strict=True):
        assert [summary["attributes"][label][figure] for label in LABELS] == pytest.approx(values)
    assert summary["macro_f1"] == pytest.approx(f1_score(truth, predictions.predicted, average="macro"))
    assert summary["micro_f1"] == pytest.approx(f1_score(truth, predictions.predicted, average="micro"))
    assert summary["macro_average_precision"] == pytest.approx(average_precision_score(truth, predictions.scores))


def test_label_without_positives_leaves_the_macro_mean_but_its_false_positives_count_in_micro():
    truth = np.array([[True, False], [False, False]])
    predicted = np.array([[True, True], [False, False]])
    summary = summarise(truth, Predictions(predicted * 1.0, predicted), LABELS[:2])
    assert summary["attributes"]["contact"]["f1"] is None
    assert summary["macro_f1"] == 1
    assert summary["micro_f1"] == pytest.approx(2 / 3)


def test_under_ten_positives_is_thin():
    truth = np.arange(20)[:, None] < [9, 10]
    attributes = summarise(truth, noisy(truth, 0), LABELS[:2])["attributes"]
    assert [attribute["thin"] for attribute in attributes.values()] == [True, False]


@pytest.mark.parametrize("decision_on_failure", [False, True])
def test_failed_answer_is_counted_and_is_neither_no_nor_yes(decision_on_failure):
    truth = np.array([[True], [True], [False], [False]])
    scores = np.array([[0.9], [np.nan], [np.nan], [0.1]])
    summary = summarise(truth, Predictions(scores, np.where(np.isnan(scores), decision_on_failure, truth)), ["cookies"])
    perfect = dict.fromkeys(["f1", "precision", "recall", "average_precision"], 1)
    assert summary["attributes"]["cookies"] == {**perfect, "support": 2, "thin": True, "failed": 2}
    assert summary["failed"] == 2


@pytest.mark.parametrize(("row_count", "positive", "score"), [(4, False, 0.2), (4, True, np.nan), (0, True, 0.2)])
def test_nothing_to_measure_gives_none_and_valid_json(row_count, positive, score):
    truth = np.full((row_count, 3), positive)
    predictions = Predictions(np.full(truth.shape, score), np.zeros_like(truth))
    result = compare(rows_of(truth, [None] * row_count), LABELS, {"tuned": predictions, "base": predictions})
    result = json.loads(json.dumps(result, allow_nan=False))
    for figures in (result["systems"]["tuned"], result["differences"]["tuned-base"]):
        assert figures["macro_f1"] is figures["micro_f1"] is figures["macro_f1_interval"] is None


def naive_figures(truth, predictions, chosen):
    figures, totals = {}, np.zeros(2)
    for column, label in enumerate(LABELS):
        kept = chosen[~np.isnan(predictions.scores[chosen, column])]
        actual, flagged, scores = (
            truth[kept, column],
            predictions.predicted[kept, column],
            predictions.scores[kept, column],
        )
        hits = (actual & flagged).sum()
        totals += 2 * hits, actual.sum() + flagged.sum()
        if actual.any() or flagged.any():
            figures[label, "precision"] = hits / max(flagged.sum(), 1)
        if actual.any():
            figures[label, "recall"] = hits / actual.sum()
            figures[label, "f1"] = 2 * hits / (actual.sum() + flagged.sum())
            figures[label, "average_precision"] = average_precision_score(actual, scores)
    for figure in ("f1", "average_precision"):
        figures[None, f"macro_{figure}"] = np.mean([value for key, value in figures.items() if key[1] == figure])
    figures[None, "micro_f1"] = totals[0] / totals[1]
    return figures


def test_intervals_match_a_naive_bootstrap_of_policies(truth, monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 40)
    monkeypatch.setattr(intervals, "MAX_BATCH_CELLS", 7 * len(truth))
    policies = np.repeat(np.arange(9), [4, 30, 6, 10, 20, 5, 15, 12, 18])
    systems = {"tuned": noisy(truth, 1, 0.2), "base": noisy(truth, 2)}
    systems["base"].scores[5::7] = np.nan
    result = compare(rows_of(truth, policies.astype(str)), LABELS, systems, seed=3)

    draws = np.random.default_rng(3).integers(9, size=(40, 9))
    resamples = [np.concatenate([np.flatnonzero(policies == policy) for policy in draw]) for draw in draws]
    assert not all(truth[chosen, 2].any() for chosen in resamples)
    tuned, base = ([naive_figures(truth, system, chosen) for chosen in resamples] for system in systems.values())
    gaps = [
        {key: ours[key] - theirs[key] for key in ours if key[1].endswith("f1")}
        for ours, theirs in zip(tuned, base, strict=True)
    ]
    reported = [*result["systems"].values(), result["differences"]["tuned-base"]]
    for summary, samples in zip(reported, [tuned, base, gaps], strict=True):
        for label, figure in set().union(*samples):
            values = [sample[label, figure] for sample in samples if (label, figure) in sample]
            figures = summary["attributes"][label] if label else summary
            assert figures[f"{figure}_interval"] == pytest.approx(np.percentile(values, [2.5, 97.5]))


def test_differences_are_the_first_system_minus_each_other_and_paired(truth):
    systems = {"tuned": noisy(truth, 1, 0.2), "base": noisy(truth, 2), "tfidf": noisy(truth, 1, 0.2)}
    result = compare(rows_of(truth, [None] * len(truth)), LABELS, systems)
    tuned, base, _ = result["systems"].values()
    assert list(result["differences"]) == ["tuned-base", "tuned-tfidf"]
    assert result["differences"]["tuned-base"]["macro_f1"] == tuned["macro_f1"] - base["macro_f1"] > 0
    assert tuned["macro_f1_interval"][0] < tuned["macro_f1"] < tuned["macro_f1_interval"][1]
    assert result["differences"]["tuned-tfidf"]["macro_f1_interval"] == [0, 0]


def test_seeds_give_their_mean_and_spread_and_an_interval_that_covers_them(truth):
    rows, by_seed = rows_of(truth, [None] * len(truth)), [noisy(truth, 1, noise) for noise in (0.01, 0.3, 3)]
    systems = {"varied": by_seed, "steady": [by_seed[1]] * 3, "single": [by_seed[1]]}
    varied, steady, single = compare_systems(rows, LABELS, systems)["systems"].values()
    scores = [f1_score(truth, each.predicted, average="micro") for each in by_seed]
    assert varied["micro_f1_by_seed"] == pytest.approx(scores)
    assert (varied["micro_f1"], varied["micro_f1_sd"]) == pytest.approx((mean(scores), stdev(scores)))
    assert np.ptp(varied["micro_f1_interval"]) > 2 * np.ptp(single["micro_f1_interval"])
    assert steady["micro_f1_interval"] == pytest.approx(single["micro_f1_interval"]) and "micro_f1_sd" not in single


def test_one_policy_gives_no_interval(truth):
    tuned = compare(rows_of(truth, ["only"] * len(truth)), LABELS, {"tuned": noisy(truth, 1)})["systems"]["tuned"]
    assert tuned["macro_f1"] > 0
    assert tuned["macro_f1_interval"] is tuned["attributes"]["cookies"]["precision_interval"] is None


def test_memory_is_bounded_when_every_row_is_its_own_group():
    truth = np.random.default_rng(0).random((30_000, 1)) < 0.1
    rows, systems = rows_of(truth, [None] * len(truth)), {"tuned": noisy(truth, 1)}
    tracemalloc.start()
    try:
        compare(rows, LABELS[:1], systems)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    all_weights_at_once = len(rows) * intervals.RESAMPLES * 8
    assert peak < all_weights_at_once / 2
