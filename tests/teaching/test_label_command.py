"""`smallprint label`, and what a student makes of its labels. Taggers and flows runs label in their own tests."""

import json
import math
import subprocess
import sys

import pytest
from mock_endpoint import completion, mock_endpoint, prompt_of
from reviewing import chosen, exported, submitted, tasks_in
from typer.testing import CliRunner

from data_prep.errors import InputError
from data_prep.flows.labelled import read_units
from data_prep.prepare import held_out_rows, load_corpus
from data_prep.sampling import epochs
from finetune.predict import predict
from finetune.recipe import load_recipe, prepare_data
from finetune.train import train
from smallprint.cli import app

SALE = "We sell your email address to advertisers."
POLICY = f"# Privacy policy\n\nWe collect your email address.\n\n## Sharing\n\n{SALE}\n\nYou can delete your data.\n"
TASK = """
meaning: it is shared
prompts: {plain: "{text} | {question}"}
labels: [{name: cookies, question: "Cookies?"}, {name: contact, question: "Contact?"}]
"""


def label(*arguments):
    return CliRunner().invoke(app, ["label", *map(str, arguments)], catch_exceptions=False).stdout


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "policies").mkdir()
    (tmp_path / "policies" / "shop.md").write_text(POLICY)
    (tmp_path / "rows.csv").write_text("site,text\na.example,Partners drop crumbs.\nb.example,The weather is fine.\n")
    (tmp_path / "task.yaml").write_text(TASK)
    return tmp_path


def test_the_shipped_reader_labels_without_torch(folder):
    command = [sys.executable, "-X", "importtime", "-m", "smallprint", "label", "reader", "policies", "--out", "units"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "units\n"
    assert "torch" not in {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    units = {unit["text"]: unit for unit in read_units(folder / "units" / "units.jsonl")}
    assert units["Sharing"]["kind"] == "heading"
    assert any(flow["practice"] == "sold" and "contact" in flow["types"] for flow in units[SALE]["flows"])
    with pytest.raises(InputError, match="a model's guesses"):
        prepare_data(load_recipe("reader", ["dataset=units"]))


def test_tasks_come_least_certain_first_and_a_bad_document_costs_only_itself(folder):
    (folder / "policies" / "empty.txt").touch()
    (folder / "crawl.jsonl").write_text(json.dumps({"url": "https://b.example", "html": "<p>We keep logs.</p>" * 300}))
    with pytest.raises(InputError, match="add --crawl"):
        label("reader", "crawl.jsonl", "--out", "all")
    (folder / "crawl.jsonl").write_text(json.dumps({"url": "https://b.example", "html": f"<p>{SALE}</p>"}))
    with pytest.raises(InputError, match="1 of the documents could not be read"):
        label("reader", "policies", "crawl.jsonl", "rows.csv", "--crawl", "--review", "--out", "all")
    tasks = tasks_in(folder / "all")
    policies = {task["data"]["policy_id"] for task in tasks}
    assert policies == {"policies/shop.md", "https://b.example", "a.example", "b.example"}
    scores = [task["predictions"][0]["score"] for task in tasks]
    assert scores == sorted(scores) and 0 <= scores[0] < scores[-1] <= 1
    label("reader", "policies/shop.md", "--review", "--limit", 2, "--out", "two")
    assert tasks_in(folder / "two") == [task for task in tasks if "shop" in task["data"]["policy_id"]][:2]
    with pytest.raises(InputError, match="already exists"):
        label("reader", "rows.csv", "--out", "two")


def test_a_failed_request_is_never_a_no_and_alone_is_sent_again(folder, quick_recipe):
    def respond(body):
        if prompt_of(body) == "Partners drop crumbs. | Contact?":
            return 500, {"error": {"message": "down"}}
        yes = 0.8 if "crumbs" in prompt_of(body) else 0.1
        return completion("YES", [{"YES": math.log(yes), "NO": math.log(1 - yes)}])

    with mock_endpoint(respond) as server:
        endpoint = {"provider": "other", "model": "big", "url": server.url, "logprobs": True, "retries": 0}
        (folder / "big.yaml").write_text(json.dumps(endpoint))
        label("big.yaml", "rows.csv", "--task", "task.yaml", "--out", "soft")
        (folder / "soft").rename("kept")
        label("big.yaml", "rows.csv", "--task", "task.yaml", "--out", "soft", "--review")
    assert len(server.bodies) == 5
    assert "no answer for contact" in tasks_in(folder / "soft")[0]["data"]["note"]

    sampled = {"attributes": "cookies,contact,health", "negative_share": 1, "weighted_sampling": False}
    recipe = quick_recipe(dataset="[sample, kept]", task="shared", **sampled)
    data = prepare_data(recipe)
    *_, crumbs, weather = rows = data.splits["train"]
    assert (crumbs["labels"], crumbs["soft_labels"]) == (["cookies"], {"cookies": 0.8})
    assert (weather["labels"], weather["soft_labels"]) == ([], {"cookies": 0.1, "contact": 0.1})
    asked = dict(next(epochs(rows, recipe.labels, recipe.sampling)))
    assert (asked[len(rows) - 2], sorted(asked[len(rows) - 1])) == ([0], [0, 1])
    assert "model-labelled, by big" in data.licence


def test_nothing_goes_to_another_machine_unasked(folder, monkeypatch):
    monkeypatch.setattr("finetune.endpoints.endpoint.Endpoint.is_loopback", False)
    with mock_endpoint(lambda _: completion("No.")) as server:
        (folder / "far.yaml").write_text(json.dumps({"provider": "other", "model": "far", "url": server.url}))
        with pytest.raises(InputError, match=r"nothing was sent.*up to 30 requests"):
            label("far.yaml", "rows.csv", "--out", "soft")
    assert not server.bodies and not (folder / "soft").exists()


def test_an_encoder_teaches_a_causal_model_but_never_on_or_about_its_test_rows(folder, quick_recipe, small_data):
    teacher = train(quick_recipe("bert", objective="classification", attributes="cookies,contact", output_dir="big"))
    truth = teacher.data.splits
    tested = [row["text"] for row in truth["test"] if row["policy_id"] == truth["test"][0]["policy_id"]]
    (folder / "policies" / "renamed.txt").write_text("\n\n".join(["# New\n\nA clause of a later version.", *tested]))
    label("big", "policies", small_data, "--out", "soft")
    labelled = lines(folder / "soft" / "rows.jsonl")
    predicted = list(predict("big", labelled))
    assert [row["labels"] for row in labelled] == [row["predicted"] for row in predicted]
    assert all(
        (soft >= 0.5) == (name in row["labels"]) for row in labelled for name, soft in row["soft_labels"].items()
    )

    student = {"dataset": f"[{small_data}, soft]", "task": "shared", "attributes": "cookies,contact"}
    splits = train(quick_recipe(max_steps=1, **student)).data.splits
    assert (splits["validation"], splits["test"]) == (truth["validation"], truth["test"])
    taught = {row["policy_id"] for row in splits["train"] if "teacher" in row}
    assert taught == {row["policy_id"] for row in truth["train"]} | {"policies/shop.md"}

    with pytest.raises(InputError, match=r"big, which trained on \d+ of this run's validation and test rows"):
        prepare_data(quick_recipe(split_seed=1, **student))
    (folder / "copy.jsonl").write_bytes((folder / "soft" / "rows.jsonl").read_bytes())
    for source in ("soft", "copy.jsonl"):
        with pytest.raises(InputError, match="a model's guesses"):
            prepare_data(quick_recipe(dataset=source, task="shared"))
        with pytest.raises(InputError, match="a model's guesses"):
            held_out_rows(source, ["cookies", "contact"], "test", "policy", 0)

    label("big", "policies/shop.md", "--sentences", "--review", "--out", "review")
    tasks = {task["data"]["text"]: task for task in tasks_in(folder / "review")}
    checked = [submitted(tasks.pop(SALE), chosen(labels=["contact"])), submitted(tasks.pop("Sharing"), [])]
    exported(folder / "export.json", [*checked, *(submitted(task, lead_time=None) for task in tasks.values())])
    rows, _ = load_corpus("export.json", ["cookies", "contact"])
    assert [(row["policy_id"], row["text"], row["labels"]) for row in rows] == [
        ("policies/shop.md", SALE, ["contact"]),
        ("policies/shop.md", "Sharing", []),
    ]
