"""Which of a page's links lead to its own policy."""

import pytest
from lxml import html

from smallprint.web.links import own_policy_links


def own_links(markup, site="https://shop.test/"):
    return [link.url for link in own_policy_links(html.fromstring(f"<body>{markup}</body>"), site)]


@pytest.mark.parametrize(
    ("label", "path"),
    [
        ("Privacy Policy &amp; Choices", "/privacy-choices"),
        ("Privacy Policy / Your California Privacy Rights", "/p"),
        ("Privacy Notice (Your Privacy Choices)", "/p"),
        ("Terms of Use and Privacy Policy", "/legal"),
        ("Shop's privacy policy", "/p"),
        ("Privacy &amp; cookies", "/hc/en-us/articles/360"),
        ("Privacy", "/#/privacy"),
        ("Privacy", "/#!/legal"),
        ("How we look after you", "/privacy.html"),
    ],
)
def test_the_policy_comes_before_other_links_about_privacy(label, path):
    others = """<a href="/privacy-screens">Privacy screens</a> <a href="/c/7">Privacy glass</a> <a href="#">Privacy</a>
        <a href="/choices">Your Privacy Choices</a> <a href="/jobs">Applicant privacy notice</a>
        <a href="/ca">Privacy policy - California</a> <a href="/blog/our-new-privacy-policy">Read more</a>"""
    assert own_links(f'{others} <a href="{path}">{label}</a>') == [f"https://shop.test{path}"]


@pytest.mark.parametrize(
    ("markup", "is_own"),
    [
        ('<a href="https://parent.test/privacy">Privacy policy</a>', True),
        ('© 2026 Parent. <a href="https://parent.test/privacy">Privacy policy</a>', True),
        ('You agree to our <a href="https://parent.test/privacy">privacy policy</a>', True),
        ('<a href="https://docs.google.test/document/d/1">Privacy policy</a>', True),
        ('See the <a href="https://shop.helpdesk.test/articles/1">privacy policy</a>', True),
        ('<a href="https://www.google.test/intl/en/policies/privacy/">Privacy</a>', False),
        ('Payments by Till, under its <a href="https://till.test/privacy">privacy policy</a>', False),
        ('<a href="https://till.test/privacy">Till privacy policy</a>', False),
    ],
)
def test_another_sites_policy_counts_only_where_the_page_offers_it_as_its_own(markup, is_own):
    assert bool(own_links(markup)) == is_own


def test_a_providers_policy_is_that_of_its_own_sites_but_not_of_those_it_hosts():
    link = '<a href="https://policies.google.test/privacy">Privacy</a>'
    assert own_links(link, "https://www.youtube.test/") == ["https://policies.google.test/privacy"]
    assert own_links(link, "https://sites.google.test/view/shop") == []
