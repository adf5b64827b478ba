"""Comparing two versions: what is found, what is left alone, and the `diff` command."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from labelled_readings import flow, read_by_labels
from typer.testing import CliRunner

from smallprint.cli import app
from smallprint.read.changes import compare
from smallprint.read.documents import parse_document
from smallprint.report.changes_view import changes_view

EMAIL = "We collect your email address when you sign up."
PAYMENT = "We share your card number with Paywren to take payments."
PROMISE = "We do not sell your location."
KEEPING = "We keep logs for 30 days."
LABELS = {
    EMAIL: [flow("collected", ("contact", "email address"))],
    PAYMENT: [flow("shared", ("financial", "card number"), recipients=["service_providers"], names=["Paywren"])],
    PROMISE: [flow("not_sold", ("location", "location"))],
    KEEPING: [("retention_period", "30 days")],
    "You can delete your account.": ["right_to_delete"],
    "You must be at least 13.": ["children"],
    "Last updated on 1 May 2024.": ["last_updated"],
}
TEXT = "\n\n".join(LABELS)


def read(text=TEXT, labels=None):
    return read_by_labels(parse_document(f"# Privacy policy\n\n{text}", "policy.md"), LABELS | (labels or {}))


def effects(changes):
    return [words for edit in changes_view(changes).material for words in edit.effects]


def edited(old, new, labels):
    """The changes when one sentence is replaced, removed or added."""
    return compare(read(), read(TEXT.replace(old, new or "") if old else f"{TEXT}\n\n{new}", {new: labels}))


@pytest.mark.parametrize(
    ("old", "new", "labels", "expected"),
    [
        (KEEPING, "We keep logs for 30 years.", [], "A period changed from “30 days” to “30 years”."),
        (
            PAYMENT,
            "We share your card number with Tillmarrow to take payments.",
            [flow("shared", "financial", recipients=["service_providers"])],
            "A company changed from “Paywren” to “Tillmarrow”.",
        ),
        (KEEPING, "We keep logs for an average of 9 days.", [], "A period changed from “30 days” to “9 days”."),
        ("You must be at least 13.", "You must be at least 16.", [], "A number changed from “13” to “16”."),
        (
            None,
            "Your email address helps us to train AI.",
            [flow("collected", "contact", purposes=["ai_training"])],
            "Now uses contact details for training AI.",
        ),
        (
            EMAIL,
            "We collect your email address and phone number when you sign up.",
            [flow("collected", ("contact", "email address", "phone number"))],
            "Now names “phone number” among the data that it collects.",
        ),
        (
            None,
            "We train AI on your voice.",
            [flow("collected", "biometric", purposes=["ai_training"])],
            "Now collects biometric data for training AI.",
        ),
        (PROMISE, None, [], "No longer promises not to sell location."),
        (
            PROMISE,
            "We do not sell your location, except to our friends.",
            [flow("not_sold", "location", marks=["qualified"])],
            "Its promise not to sell location now has limits.",
        ),
        (PROMISE, "We do sell your location.", [flow("sold", "location")], "Now sells location."),
        (PROMISE, "We do sell your location.", LABELS[PROMISE], "A “no” or “not” was taken out."),
        ("You can delete your account.", None, [], "No longer states: right to delete."),
        (
            EMAIL,
            EMAIL.replace("collect", "collect and disclose"),
            [*LABELS[EMAIL], flow("shared", "contact")],
            "Now shares contact details.",
        ),
        (None, "Our servers in Norway hold it.", ["transfer_abroad"], "Now states: transfers abroad."),
        (None, "Parents can have a child's account removed.", ["children"], "Says more about children."),
        # The model reads these as it did before, but they have another condition or recipient.
        (
            KEEPING,
            "We keep logs for 30 days, or longer if we see fit.",
            LABELS[KEEPING],
            "Says more about how long data is kept.",
        ),
        (
            PAYMENT,
            PAYMENT.replace("Paywren", "Paywren and Tillmarrow"),
            LABELS[PAYMENT],
            "Says more about what it shares, or with whom.",
        ),
        (
            PAYMENT,
            PAYMENT.replace("payments", "deposits"),
            LABELS[PAYMENT],
            "Says something else about what it shares, or with whom.",
        ),
    ],
)
def test_a_material_change_is_found_and_put_in_words(old, new, labels, expected):
    changes = edited(old, new, labels)
    assert changes["sentences"] == [{"old": old, "new": new}]
    assert expected in effects(changes)


@pytest.mark.parametrize(
    ("old", "new", "labels"),
    [
        (KEEPING, "We keep logs for thirty (30) days.", ["retention_period"]),
        ("Last updated on 1 May 2024.", "Last updated on 9 May 2025.", ["last_updated"]),
        (None, "Thank you for reading.", []),
        (EMAIL, "At registration time, we gather and store your email address.", LABELS[EMAIL]),
        # The model reads these differently, though the words that changed cannot account for it.
        (EMAIL, "We also collect your email address when you sign up.", [flow("sold", "contact")]),
        (EMAIL, "We collect your email address when you register.", [*LABELS[EMAIL], flow("collected", "health")]),
        (PROMISE, "We will not sell your location.", []),
        (EMAIL, EMAIL.replace("sign", "join"), [flow("collected", "contact", purposes=["marketing"])]),
        (EMAIL, EMAIL.replace("sign up", "open an account"), [*LABELS[EMAIL], flow("shared", "contact", score=0.6)]),
    ],
)
def test_a_rewording_is_listed_but_is_not_material(old, new, labels):
    changes = edited(old, new, labels)
    assert changes["sentences"] == [{"old": old, "new": new}]
    assert not (changes["material"] or changes["practices"] or changes["answers"])
    assert changes["old_grade"] == changes["new_grade"]
    assert changes["verdict"] == "edited"


def test_the_weightiest_change_is_shown_first_and_the_vaguest_last():
    added = {
        "Parents can have a child's account removed.": ["children"],
        "Refunds take 14 days.": [],
        "Your email address helps us to train AI.": [flow("collected", "contact", purposes=["ai_training"])],
        "We sell your age.": [flow("sold", "demographic")],
    }
    changes = compare(read(), read("\n\n".join([TEXT, *added]), added))
    assert [each["new"] for each in changes["material"]] == list(added)
    assert [words.split()[1] for words in effects(changes)] == ["sells", "uses", "gives", "more"]
    assert [edit.place for edit in changes_view(changes).material][:2] == [
        "Under “Privacy policy”",
        "In the same place",
    ]


def test_an_introduction_is_shown_apart_from_its_item_unless_it_changed_too():
    listed = "## Vendors\n\nWe {} these.\n\n- Paywren for cards\n- Helpmoth"
    labels = {f"{name} for cards": [flow("shared", "financial", names=[name])] for name in ("Paywren", "Heatlens")}

    def shown(verb):
        changes = compare(
            read(listed.format("use"), labels), read(listed.format(verb).replace("Paywren", "Heatlens"), labels)
        )
        (edit,) = changes_view(changes).material
        return edit.place, "".join(text for text, _ in edit.sides[-1].stretches)

    assert shown("use") == ("Under “Vendors”, after “We use these.”", "Heatlens for cards")
    assert shown("pay") == ("Under “Vendors”", "We pay these. Heatlens for cards")


def test_a_capital_does_not_make_a_company():
    changes = edited(PAYMENT, PAYMENT.replace("payments", "Recurring Card payments"), LABELS[PAYMENT])
    assert effects(changes) == ["Says more about what it shares, or with whom."]


def test_a_clause_that_becomes_a_sentence_of_its_own_is_not_material():
    old, new = "We keep logs for 30 days, as auditors advise.", "As auditors advise, so we do."
    changes = compare(read(TEXT.replace(KEEPING, old), {old: LABELS[KEEPING]}), read(f"{TEXT}\n\n{new}"))
    assert changes["verdict"] == "edited"


def test_words_that_only_move_between_sentences_on_one_subject_are_not_material():
    old = ["We keep logs, as auditors advise, while disputes last.", "We keep receipts for good."]
    new = ["We keep logs.", "While disputes last, and as auditors advise, we keep receipts for good."]
    longer = [new[0], f"{new[1][:-1]}, unless a court objects."]
    was, now, limited = (
        read("\n\n".join(each), dict.fromkeys(each, ("retention_criteria",))) for each in (old, new, longer)
    )
    assert compare(was, now)["verdict"] == "edited"
    assert effects(compare(was, limited)) == ["Says more about how long data is kept."]


@pytest.mark.parametrize(("practice", "material"), [("collected", 0), ("shared", 3)])
def test_a_name_that_is_put_in_everywhere_is_material_only_where_it_may_be_a_recipient(practice, material):
    def version(name):
        sentences = [f"The{name} app has your {each}." for each in ("age", "town", "number")]
        return read("\n\n".join(sentences), {each: [flow(practice, "contact")] for each in sentences})

    changes = compare(version(""), version(" Tillmarrow Plus"))
    assert (len(changes["sentences"]), len(changes["material"])) == (3, material)


def test_sentences_of_a_rewritten_passage_are_not_paired_by_their_fillers():
    old = "If you are late, we may bill you for rent.\n\nOne.\n\nTwo."
    new = "If you are lost, we may guide you toward staff.\n\nThree.\n\nFour."
    assert not any(each["old"] and each["new"] for each in compare(read(old), read(new))["sentences"])


def test_an_age_is_no_period():
    old, new = (f"You must have reached the age of {age} years." for age in (13, 16))
    changes = compare(read(old, {old: ["children"]}), read(new, {new: ["children"]}))
    assert effects(changes) == ["A number changed from “13” to “16”."]


def test_a_second_copy_of_a_sentence_is_not_material_however_it_is_read():
    twice = read(f"{TEXT}\n\n{EMAIL[:-1]}!", {f"{EMAIL[:-1]}!": [flow("sold", "health")]})
    assert compare(read(), twice)["verdict"] == "edited"


@given(st.permutations(list(LABELS)), st.sampled_from(list(LABELS)))
def test_order_and_the_models_noise_change_nothing(order, misread):
    changes = compare(read(), read("\n\n".join(order), {misread: [flow("sold", "health")]}))
    assert changes["old_grade"] == changes["new_grade"] == "E" and changes["verdict"] == "same"
    assert not any(changes[key] for key in ("sentences", "material", "practices", "answers", "segments_added"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Read [our terms](https://a.example/1).", "Read **our [terms](https://b.example/2)**"),
        ("It's at https://a.example/1 by e-mail.", "It\u2019s at https://b.example/2 by email."),
        ("We use: cookies, pixels and tags.", "We use:\n\n- Cookies\n- pixels and\n- tags"),
        ("## 3. Your rights & choices", "## 4. YOUR RIGHTS AND CHOICES"),
    ],
)
def test_formatting_and_links_change_nothing(old, new):
    assert compare(read(f"{TEXT}\n\n{old}"), read(f"{TEXT}\n\n{new}"))["sentences"] == []


@given(st.lists(st.sampled_from(["one", "two", "three", "1.5", "15"]), min_size=1, max_size=8), st.data())
def test_no_changed_word_is_left_out(words, data):
    index = data.draw(st.integers(0, len(words) - 1))
    other = data.draw(st.sampled_from(["zero", "1,5", "150"]))
    old, new = (f"It is {' '.join(each)} now." for each in (words, [*words[:index], other, *words[index + 1 :]]))
    assert compare(read(old), read(new))["sentences"] == [{"old": old, "new": new}]


@pytest.mark.parametrize(
    ("old", "new", "item"),
    [
        ("We never share:\n\n- your age\n- more", "We share:\n\n- your age\n- more", "your age"),
        ("| Data | Withheld |\n|-|-|\n| Age | Yes |", "| Data | Shared |\n|-|-|\n| Age | Yes |", "Age | Yes"),
        (
            "We never share:\n\n- your age\n- a\n\nWe share:\n\n- b",
            "We never share:\n\n- a\n\nWe share:\n\n- b\n- your age",
            "your age",
        ),
    ],
)
def test_an_item_changes_with_its_introduction_its_header_or_its_list(old, new, item):
    was, now = ({item: [flow(practice, "demographic")]} for practice in ("not_shared", "shared"))
    changes = compare(read(old, was), read(new, now))
    assert effects(changes) == ["No longer promises not to share demographics.", "Now shares demographics."]


def test_a_reworded_introduction_does_not_account_for_one_item_that_is_read_differently():
    listed = "We {}:\n\n- your age\n- your name\n- your town"
    labels = {f"your {name}": [flow("collected", "contact")] for name in ("age", "name", "town")}
    misread = labels | {"your age": [flow("collected", "contact", purposes=["advertising"])]}
    assert compare(read(listed.format("collect"), labels), read(listed.format("gather"), misread))["material"] == []


def test_an_item_that_moves_to_another_list_is_no_all_clear_even_if_the_model_finds_nothing():
    lists = "We never share:\n\n- a\n{}\nWe share:\n\n- b\n{}"
    changes = compare(read(lists.format("- your age\n", "")), read(lists.format("", "- your age\n")))
    assert changes["verdict"] == "edited"
    assert [(each["old_lead"], each["new_lead"]) for each in changes["moved"]] == [("We never share:", "We share:")]
    assert len(changes_view(changes).others) == 1


def test_a_new_recipient_in_a_list_is_found_even_if_the_model_misses_it():
    listed = "Our processors are:\n\n- Paywren\n- Helpmoth"
    labels = {name: [flow("shared", "generic_personal", names=[name])] for name in ("Paywren", "Helpmoth")}
    changes = compare(read(listed, labels), read(f"{listed}\n- Heatlens", labels))
    assert [each["new"] for each in changes["material"]] == ["Heatlens"]


def test_a_tick_that_moves_to_another_column_is_a_change():
    table = "| Data | Kept | Sold |\n|-|-|-|\n| Age | {} | {} |"
    assert len(compare(read(table.format("X", "")), read(table.format("", "X")))["sentences"]) == 1


def test_the_grade_the_answers_and_the_practices_follow_the_edits():
    sale = "We sell your location to advertisers."
    changes = edited(PROMISE, sale, [flow("sold", "location", recipients=["advertisers"])])
    assert (changes["old_grade"], changes["new_grade"]) == ("B", "D")
    assert {"question": "sale", "old": "no", "new": "yes"} in changes["answers"]
    found = [(each["change"], each["practice"], each["old"], each["new"]) for each in changes["practices"]]
    assert found == [("added", "sold", [], [sale]), ("removed", "not_sold", [PROMISE], [])]
    assert (changes["segments_added"], changes["segments_removed"]) == (1, 1)


def diff(*arguments, **options):
    return CliRunner().invoke(app, ["diff", *map(str, arguments)], **options)


@pytest.fixture
def saved(tmp_path):
    """Saves a reading as a shell would."""

    def save(name, reading, encoding="utf-8"):
        (tmp_path / name).write_text(json.dumps(reading) + "\n", encoding=encoding)
        return tmp_path / name

    return save


def test_the_command_compares_saved_readings_and_its_status_says_whether_something_material_changed(saved, tmp_path):
    old = saved("old.json", read(), "utf-16")
    longer = saved("longer", read(TEXT.replace("30 days", "30 years")), "utf-8-sig")
    wordier = saved("wordier.json", read(TEXT + "".join(f"\n\nThank you, reader {number}." for number in range(25))))
    assert [diff(old, new, "--exit-code").exit_code for new in (old, wordier, longer)] == [0, 4, 3]
    assert diff(old, "-", "--exit-code", input=longer.read_bytes()).exit_code == 3
    result = diff(old, longer, "--html", tmp_path / "pages" / "changes.html")
    assert result.exit_code == 0 and "+ We keep logs for 30 {+years+}." in result.stdout
    assert "makes mistakes" in result.stdout and "makes mistakes" not in diff(old, old).stdout
    assert "<ins>years</ins>" in (tmp_path / "pages" / "changes.html").read_text(encoding="utf-8")
    assert json.loads(diff(old, longer, "--json").stdout)["sentences"][0]["old"] == KEEPING
    assert "--all for the other 5" in diff(old, wordier).stdout and "reader 24" in diff(old, wordier, "--all").stdout
    assert "is not a smallprint report" in str(diff(old, longer, "--html", old).exception)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-9], "damaged JSON"),
        (lambda text: f"{text}\n{text}", "several readings"),
        (lambda text: '{"grade": "A"}', "is not a reading"),
        (lambda text: text.replace('"segment": 0', '"segment": 99'), "do not match its text"),
        (lambda text: text.replace('"financial"', '"astrology"'), "'astrology'"),
    ],
)
def test_a_damaged_reading_is_refused_with_its_cause(saved, tmp_path, damage, cause):
    (tmp_path / "bad.json").write_text(damage(json.dumps(read())))
    message = str(diff(saved("old.json", read()), tmp_path / "bad.json").exception)
    assert "bad.json" in message and cause in message


def test_a_reading_that_0_2_0_saved_is_read_again_and_compared_with_a_file(saved, reader, tmp_path):
    segments = [{"text": text} for text in ("Privacy policy", EMAIL, PAYMENT, PROMISE, KEEPING)]
    old = saved("old.json", {"source": "policy.txt", "grade": "B", "points": 1, "segments": segments})
    (tmp_path / "new.txt").write_text("\n\n".join(each["text"] for each in segments).replace("30 days", "30 years"))
    changes = json.loads(diff(old, tmp_path / "new.txt", "--json").stdout)
    assert [each["old"] for each in changes["sentences"]] == [each["old"] for each in changes["material"]] == [KEEPING]
