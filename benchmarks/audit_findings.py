"""Precision and recall of `smallprint audit` on local sites with real policies and recorded traffic.

SMALLPRINT_CORPORA=FOLDER python -m benchmarks.audit_findings development|test|test_apps

It prints the scores, and writes them to benchmarks/results/audit_findings_SPLIT.json. benchmarks/labels/README.md says
how the sites are made and labelled. Only a server on loopback is asked.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from benchmarks.archives import mapp_policies, opp115_pages, privee_policies
from benchmarks.audit_trackers import LABELS, captures, domain_labels
from benchmarks.local_web.definition import Domain, Page, Web
from benchmarks.local_web.server import serving
from data_prep.files import read_yaml, write_json
from data_prep.flows.corpus import policy_files
from finetune.console import user_facing
from smallprint.audit.result import FROM_TRAFFIC_ALONE, SiteAudit
from smallprint.read.reader import Reader
from smallprint.web.domains import registered_domain

# How many of a capture's domains with each label a site loads.
DRAWN = {"advertising": 2, "analytics": 2, "files": 1}
SENT_WITH_ANY_REQUEST = {"ip_and_device_ids", "computer_information"}
RESULTS = Path(__file__).parent / "results"
# The types of data of each site, party and rule.
Findings = dict[tuple[str, str, str], set[str]]


class SiteLabels(BaseModel, extra="forbid"):
    policy: str
    discloses: list[str] = []
    denies: list[str] = []
    never_mentions: list[str] = []
    # Beside the parties that are drawn, from any of the capture's pages.
    also_loads: list[str] = []
    # Its requests are marked as following a refusal of consent.
    refused: bool = False


class PartyLabels(BaseModel, extra="forbid"):
    policy: str
    takes: list[str]


class Labels(BaseModel, extra="forbid"):
    parties: dict[str, PartyLabels]
    # The domains to which a capture sends coordinates.
    sent_coordinates: dict[str, list[str]]
    development: list[SiteLabels]
    test: list[SiteLabels]
    test_apps: list[SiteLabels]


@dataclass(frozen=True)
class Site:
    domain: str
    labels: SiteLabels
    capture: str
    # The label of each third party.
    parties: dict[str, str]
    entries: list[dict[str, Any]]


def domain_of(entry: dict[str, Any]) -> str:
    return registered_domain(entry["request"]["url"])


def make_sites(labels: Labels, split: str) -> Iterator[Site]:
    """Each takes the next capture's first page load: its own requests, and those of a seeded draw of its parties."""
    kinds = {row["domain"]: row["label"] for row in domain_labels()}
    with captures() as paths:
        recorded = {name: json.loads(path.read_bytes())["log"]["entries"] for name, path in paths.items()}
    for number, site in enumerate(getattr(labels, split)):
        capture = list(recorded)[number % len(recorded)]
        entries = [each for each in recorded[capture] if each["pageref"] == recorded[capture][0]["pageref"]]
        domains = list(map(domain_of, entries))
        draw, own = random.Random(site.policy), domains[0]
        pools = [([each for each in sorted(set(domains)) if kinds.get(each) == kind], n) for kind, n in DRAWN.items()]
        pools.append((sorted(labels.parties.keys() & domains), 1))
        chosen = {domain for pool, count in pools for domain in draw.sample(pool, min(count, len(pool)))}
        name = f"site-{number + 1}.test"
        marks = {"pageref": name, "_consent": "refused" if site.refused else None}
        kept = [each | marks for each in entries if domain_of(each) in {own, *chosen}]
        kept += [each | marks for each in recorded[capture] if domain_of(each) in site.also_loads]
        chosen.update(site.also_loads)
        # The local server has no TLS.
        text = json.dumps(kept).replace(own, name).replace("https:", "http:").replace("https%3A", "http%3A")
        yield Site(name, site, capture, {domain: kinds[domain] for domain in sorted(chosen)}, json.loads(text))


def policy_pages(policies: set[str]) -> dict[str, Page]:
    """Of Privee, OPP-115, MAPP or the flows corpus, by their ids."""
    pages = {}
    if any(policy.startswith("privee-") for policy in policies):
        pages = {each["policy_id"]: Page(markdown=each["text"]) for each in privee_policies()}
    if any(policy.startswith("opp115/") for policy in policies):
        for name, page in opp115_pages().items():
            markup = "".join(f"<div>{segment}</div>" for segment in page.split("|||"))
            pages[f"opp115/{name.removesuffix('.html')}"] = Page(html=markup)
    if any(policy.startswith("mapp/") for policy in policies):
        for name, text in mapp_policies().items():
            markup = "".join(f"<p>{escape(segment)}</p>" for segment in text.split("\n"))
            pages[f"mapp/{name.removesuffix('.txt')}"] = Page(html=markup)
    for policy, (path, content) in policy_files(policies - pages.keys()).items():
        text = content.decode(errors="replace")
        pages[policy] = Page(html=text) if path.endswith(".html") else Page(markdown=text)
    return pages


def make_web(labels: Labels, sites: Iterable[Site]) -> Web:
    policies = {domain: party.policy for domain, party in labels.parties.items()}
    policies |= {site.domain: site.labels.policy for site in sites}
    pages, home = policy_pages(set(policies.values())), Page(html='<a href="/legal">Privacy policy</a>')
    return {domain: Domain(pages={"/": home, "/legal": pages[policy]}) for domain, policy in policies.items()}


def expected_in(site: Site, labels: Labels) -> Findings:
    expected: Findings = {}
    for domain, kind in site.parties.items():
        if kind in site.labels.denies:
            expected[site.domain, domain, "tracker_despite_denial"] = set()
        elif kind != "files" and kind not in site.labels.discloses:
            expected[site.domain, domain, "undisclosed_tracker"] = set()
        if site.labels.refused and kind != "files":
            expected[site.domain, domain, "tracker_after_refusal"] = set()
        if domain in labels.sent_coordinates.get(site.capture, []):
            expected[site.domain, domain, "sent_personal_data"] = set()
        types = set(labels.parties[domain].takes if domain in labels.parties else []) & set(site.labels.never_mentions)
        if types := types & SENT_WITH_ANY_REQUEST if kind == "files" else types:
            expected[site.domain, domain, "unmentioned_data"] = types
    return expected


def reported_in(audits: Iterable[SiteAudit]) -> Findings:
    return {
        (registered_domain(audit["site"]), domain, finding["rule"]): set(finding["data_types"])
        for audit in audits
        for finding in audit["findings"]
        for domain in finding["domains"]
    }


def score(expected: Findings, reported: Findings, sites: Sequence[str]) -> dict[str, Any]:
    """A finding about types of data is right only if it names one of the labelled types."""
    correct = {key for key in expected.keys() & reported.keys() if not expected[key] or expected[key] & reported[key]}
    rules = {rule for *_, rule in [*expected, *reported]}
    groups = {"all": rules, "from_policies": rules - set(FROM_TRAFFIC_ALONE)} | {rule: {rule} for rule in sorted(rules)}
    result: dict[str, Any] = {}
    for name, group in groups.items():
        by_site = [
            [sum(key[0] == site and key[2] in group for key in keys) for keys in (correct, reported, expected)]
            for site in sites
        ]
        result[name] = precision_and_recall(np.array(by_site))
    result["wrong"] = sorted(" ".join([*key, *sorted(reported[key])]) for key in reported.keys() - correct)
    result["missed"] = sorted(" ".join([*key, *sorted(expected[key])]) for key in expected.keys() - correct)
    return result


def precision_and_recall(by_site: np.ndarray) -> dict[str, Any]:
    """Of each site's correct, reported and expected findings. The 95% intervals come from resampling sites."""
    totals = by_site.sum(axis=0).tolist()
    resampled = np.random.default_rng(0).choice(by_site, (2000, len(by_site))).sum(axis=1)
    result = dict(zip(("correct", "reported", "expected"), totals, strict=True))
    for name, column in (("precision", 1), ("recall", 2)):
        result[name] = round(totals[0] / totals[column], 3) if totals[column] else None
        if len(defined := resampled[resampled[:, column] > 0]):
            result[f"{name}_interval"] = (
                np.percentile(defined[:, 0] / defined[:, column], [2.5, 97.5]).round(2).tolist()
            )
    return result


def audit_sites(sites: Sequence[Site], web: Web, db: Path | None, html: Path | None) -> list[SiteAudit]:
    with serving(web) as server, tempfile.TemporaryDirectory() as folder:
        har = Path(folder, "sites.har")
        har.write_text(json.dumps({"log": {"entries": [entry for site in sites for entry in site.entries]}}))
        arguments = ["--json", "--har", har, "--resolve", server.mapping, "--db", db or Path(folder, "audit.db")]
        arguments += ["--html", html] if html else []
        command = [sys.executable, "-m", "smallprint", "audit", *map(str, arguments)]
        return list(map(json.loads, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["development", "test", "test_apps"])
    parser.add_argument("--first", type=int, metavar="N", help="only the first N sites")
    parser.add_argument("--db", type=Path, help="keep the audit's database, so that a later run reads no policy again")
    parser.add_argument("--html", type=Path, help="also write the report")
    options = parser.parse_args()
    labels = Labels.model_validate(read_yaml(LABELS / "audit_sites.yaml"))
    sites = list(make_sites(labels, options.split))[: options.first]
    audits = audit_sites(sites, make_web(labels, sites), options.db, options.html)
    expected = {key: types for site in sites for key, types in expected_in(site, labels).items()}
    unread = [audit["site"] for audit in audits if not audit["policy"]]
    result = {"reader": Reader().version, "split": options.split, "sites": len(audits), "unread_sites": unread}
    result |= score(expected, reported_in(audits), [site.domain for site in sites])
    name = f"{options.split}_first_{options.first}" if options.first else options.split
    write_json(RESULTS / f"audit_findings_{name}.json", result)
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    with user_facing():
        main()
