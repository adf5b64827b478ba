import csv
import io

from audit_parts import ADS, DENYING, LINK, NO_SALE, NO_TRACKING, SITE, loading, pixel, policy, printed, visit, web
from lxml import html

from smallprint.audit.known.listings import Listing
from smallprint.audit.report.audit_page import sentence_link, write_html
from smallprint.audit.report.audit_wording import VERDICTS
from smallprint.audit.report.graph import lay_out
from smallprint.audit.report.spreadsheet import write_csv
from smallprint.audit.traffic.visit import Exchange


def page_of(audits):
    page = io.StringIO()
    write_html(range(len(audits)), audits.__getitem__, page)
    return html.fromstring(page.getvalue())


def test_reports_keep_a_partys_text_as_text(auditing):
    owner = "=cmd()<script>[red]"
    synced = Exchange("http://deep.test/a", kind="script", referrer="http://ads.test/frame")
    with auditing(web(site=DENYING, ads=ADS), {"ads.test": Listing("advertising", owner, None, None)}) as run:
        audits = run(lambda url: visit(pixel("ads.test"), synced))
    root, table = page_of(audits), io.StringIO()
    write_csv(audits, table)
    audits[0]["findings"][0]["evidence"][0]["text"] += "\x1b[2J"

    assert not root.xpath("//script") and owner in root.text_content()
    assert set(root.xpath("//svg/g/text[@class='name']/text()")) == {"site.test", "ads.test", "deep.test"}
    edges = {(start.party and start.party["domain"], end.party["domain"]) for start, end in lay_out(audits[0]).edges}
    assert edges == {(None, "ads.test"), ("ads.test", "deep.test")}
    cells = root.xpath("//table[@class='matrix']//tr[th=$owner]/td/@class", owner=owner)
    assert list(filter(None, cells)) == ["gap", "contradiction"]
    rows = list(csv.DictReader(io.StringIO(table.getvalue())))
    assert [(row["party"], row["kind"], row["seen"]) for row in rows] == [
        ("ads.test", "contradiction", "before"),
        ("ads.test", "gap", "before"),
        ("deep.test", "", "before"),
    ]
    assert (rows[0]["owner"], rows[0]["site_policy"]) == (f"'{owner}", NO_TRACKING)
    assert owner in printed(audits[0]) and "\x1b" not in printed(audits[0])


def test_the_page_puts_the_worst_first_marks_changes_and_links_both_policies(auditing):
    sites = ["http://selling.test/", SITE]
    with auditing(web(site=DENYING, ads=ADS, selling={"/": LINK, "/p": policy(NO_SALE)})) as run:
        run(loading(), sites[1:])
        audits = run(loading("ads", *"abcdef"), sites)
    root = page_of(audits)
    rows = [" ".join(" ".join(each.itertext()).split()) for each in root.xpath("//table[@class='overview']/tbody/tr")]
    assert rows == [f"{SITE} changed contradiction 7 1 7 7", "http://selling.test/ gap 0 8 7 7"]
    first, second = root.xpath("//section")
    assert VERDICTS["contradiction"] in first.text_content() and VERDICTS["gap"] in second.text_content()
    links = first.xpath(".//article//blockquote/a/@href")
    assert links == [
        sentence_link(f"{SITE}p", NO_TRACKING),
        "http://ads.test/p#:~:text=We%20collect%20your%20location%20for%20advertising.",
    ]
    assert len(first.xpath(".//article[1]/details/div")) == 3
    for text in (second.text_content(), printed(audits[0])):
        assert "it only promises not to sell" in text and NO_SALE in text


def test_the_page_holds_every_edit(auditing):
    edits = [f"We use your data fairly on day {number}." for number in range(7)]
    with auditing(web(site=DENYING)) as run:
        run(loading())
        run.server.web |= web(site={"/": LINK, "/p": policy(" ".join([NO_TRACKING, *edits]))})
        assert page_of(run(loading())).xpath("//ins/text()") == edits


def test_many_parties_are_folded_and_get_a_table_instead_of_a_graph(auditing):
    synced = [Exchange(f"http://p{number}.test/", referrer="http://ads.test/") for number in range(15)]
    with auditing(web(site={})) as run:
        root = page_of(run(lambda url: visit(pixel("ads.test"), *synced)))
    [section] = root.xpath("//details[summary/h3='Who loads whom'][not(@open)][not(.//svg)]")
    assert [(row[0].text, row[1].text) for row in section.xpath(".//tbody/tr")] == [
        ("ads.test", "15"),
        ("site.test", "1"),
    ]


def test_a_link_finds_a_long_sentence_by_its_ends():
    link = sentence_link("http://a.test/p#top", "Yes | a-b, c d e f g h i j k l m n o")
    assert link == "http://a.test/p#:~:text=a%2Db%2C%20c%20d%20e%20f%20g,j%20k%20l%20m%20n%20o"
