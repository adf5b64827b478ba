"""A model-written policy with its labels, which has one of everything that a report shows."""

from labelled_readings import flow, read_by_labels

from smallprint.read.documents import parse_document

MARKUP = "<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>"
SALE = "We sell your precise location to Adnimbus, an advertising network, to target ads."
DELIVERY = "Our couriers get your location so that they can deliver your order."
PROMISE = "We do not sell your personal information, except where the law allows it."
LABELS = {
    "We may sell information in some cases.": [flow("sold", "generic_personal", score=0.5)],
    "We collect your email address and your heart rate.": [
        flow("collected", ("contact", "email address"), ("health", "heart rate"))
    ],
    SALE: [
        flow(
            "sold",
            ("precise_location", "precise location"),
            recipients=["advertisers"],
            purposes=["advertising"],
            names=["Adnimbus"],
        )
    ],
    DELIVERY: [flow("shared", ("location", "location"), recipients=["service_providers"], purposes=["basic_service"])],
    "the police, where the law requires it;": [
        flow("shared", "generic_personal", recipients=["authorities"], purposes=["legal"])
    ],
    "Purchases | Yes | Affiliates": [flow("shared", ("purchases", "Purchases"), recipients=["affiliates"])],
    PROMISE: [flow("not_sold", ("generic_personal", "personal information"), marks=["qualified"])],
    "We never give your heart rate to advertisers.": [
        flow("not_shared", ("health", "heart rate"), recipients=["advertisers"])
    ],
    f"We collect \U0001f36a cookies, as in {MARKUP}.": [flow("collected", ("cookies", "cookies"))],
    "We train our models on your reviews.": [flow("collected", ("content", "reviews"), purposes=["ai_training"])],
    "We keep your orders for 30 days.": [("retention_period", "30 days")],
    "You can see or delete your data at any time.": ["right_of_access", "right_to_delete"],
}
_SENTENCES = [text for text in LABELS if not text.startswith(("the police", "Purchases"))]
_FILLER = [f"This is paragraph {number} of what nobody reads." for number in range(40)]
TEXT = "\n\n".join(
    [
        "# Privacy Policy of Example Shop",
        *_FILLER,
        *(text.replace("<", "\\<") for text in _SENTENCES),
        "We disclose personal information to:\n\n- the police, where the law requires it;\n- nobody else.",
        "| Data | Shared | With whom |\n|---|---|---|\n| Purchases | Yes | Affiliates |",
    ]
)


def shop_reading(source="policy.md", text=TEXT):
    return read_by_labels(parse_document(text, source, "text/markdown"), LABELS)
