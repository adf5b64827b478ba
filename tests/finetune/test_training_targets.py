"""What a row teaches: a text longer than the window, a label's votes, and a teacher's soft labels."""

import pytest
import torch

from finetune.models.loading import load_config, load_tokenizer, load_weights
from finetune.objectives import objective_for
from finetune.recipe import prepare_data
from finetune.spec import ModelSpec

FILLER = " ".join(f"Section {number} is about this site." for number in range(30))
EVIDENCE = "Advertisers set cookies."


def row(text, labels, **more):
    return {"policy_id": None, "segment_id": 0, "text": text, "labels": labels, **more}


@pytest.fixture
def loaded(quick_recipe):
    def load(family, objective):
        recipe = quick_recipe(family, objective=objective, attributes="cookies", max_length=128)
        name, spec = recipe.model_name_or_path, ModelSpec.of(recipe, prepare_data(recipe))
        kind = objective_for(spec, load_tokenizer(name), load_config(name)[0])
        torch.manual_seed(0)
        return kind, kind.prepare(load_weights(kind.auto_class, name, None, torch.float32))

    return load


@pytest.mark.parametrize(("family", "kind"), [("llama", "completion"), ("bert", "classification")])
def test_a_label_is_learnt_from_the_words_that_show_it_however_late_they_come(loaded, family, kind):
    objective, model = loaded(family, kind)
    rows = [
        row(f"{FILLER} {EVIDENCE}", ["cookies"]),
        row(f"{FILLER} We answer letters.", []),
        row(EVIDENCE, ["cookies"]),
    ]
    batch = objective.collate([(each, [0]) for each in rows])
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    for _ in range(40):
        optimiser.zero_grad()
        objective.loss(model, batch).backward()
        optimiser.step()
    # Both long rows open alike, so whatever is taught of that opening cannot tell them apart.
    with_evidence, without, opening = objective.scores(model, [rows[0]["text"], rows[1]["text"], FILLER[:150]])[:, 0]
    assert with_evidence > 0.9 and without < 0.1 and opening < 0.3


def test_marked_words_rule_out_the_windows_that_lack_them(loaded):
    start = len(FILLER) + 1
    marked = row(f"{FILLER} {EVIDENCE}", ["cookies"], spans=[{"start": start, "end": start + 23, "label": "cookies"}])
    completion, _ = loaded("llama", "completion")
    prompts = completion.tokenizer.batch_decode(completion.collate([(marked, [0])])["sequences"])
    assert prompts and all(EVIDENCE in prompt for prompt in prompts)

    classification, _ = loaded("bert", "classification")
    batch = classification.collate([(marked, [0])])
    windows, decode = batch["inputs"]["input_ids"], classification.tokenizer.decode
    assert batch["deciding"][0][:, 0].tolist() == [EVIDENCE in decode(window) for window in windows]
    assert len(windows) > 2 and decode(windows[-1][batch["spans"][-1, :, 0]]).strip() == EVIDENCE[:-1]


def test_more_agreement_never_lowers_the_target(loaded):
    objective, _ = loaded("bert", "classification")
    votes = [{"votes": {"cookies": 1}}, {}, {"votes": {"cookies": 2}}, {"votes": {"cookies": 5}}]
    batch = objective.collate([(row(EVIDENCE, ["cookies"], **each), [0]) for each in votes])
    assert batch["targets"][:, 0].tolist() == [0.75, 1, 1, 1]


def test_a_soft_label_in_another_role_teaches_that_its_subject_is_mentioned(loaded):
    objective, _ = loaded("bert", "classification")
    soft = {"cookies": 0.25, "collected:cookies": 0.75, "unknown": 1}
    (targets,) = objective.collate([(row(EVIDENCE, [], soft_labels=soft), [0])])["targets"].tolist()
    label, subject, role, *others = targets
    assert (label, subject, role) == (0.25, 0.75, 0.25) and not any(others)


@pytest.mark.parametrize(
    ("family", "kind", "positive_weight"), [("llama", "completion", 1), ("bert", "classification", 2)]
)
def test_a_student_settles_at_its_teachers_probabilities(loaded, family, kind, positive_weight):
    objective, model = loaded(family, kind)
    soft = {EVIDENCE: 0.7, "We answer letters.": 0.2}
    rows = [row(text, ["cookies"] * (each > 0.5), soft_labels={"cookies": each}) for text, each in soft.items()]
    batch = objective.collate([(each, [0]) for each in rows])
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    slowing = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, 60)
    for _ in range(60):
        optimiser.zero_grad()
        objective.loss(model, batch).backward()
        optimiser.step()
        slowing.step()
    expected = [positive_weight * each / (positive_weight * each + 1 - each) for each in soft.values()]
    assert objective.scores(model, list(soft))[:, 0] == pytest.approx(expected, abs=0.07)
