"""Make the audit's table of known domains from the npm package third-party-web.

make node_modules && python scripts/known_domains.py
"""

import csv
import json
import shutil
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "node_modules" / "third-party-web"
TABLE = ROOT / "smallprint" / "audit" / "known" / "domains.csv"

# The package's categories under the names that trackerdb uses, where they differ.
CATEGORIES = {
    "ad": "advertising",
    "analytics": "site_analytics",
    "social": "social_media",
    "video": "audio_video_player",
    "customer-success": "customer_interaction",
    "consent-provider": "consent",
    "tag-manager": "tag_manager",
    "utility": "utilities",
    "other": "misc",
}
# Products and spellings that the package does not put under their company.
OWNERS = {
    "Adobe Systems": "Adobe",
    "Amazon Ads": "Amazon",
    "Amazon Pay": "Amazon",
    "Amazon Web Services": "Amazon",
    "Bing Ads": "Microsoft",
    "Cloudflare CDN": "Cloudflare",
    "Google FundingChoices": "Google",
    "LinkedIn Ads": "LinkedIn",
    "YouTube": "Google",
}
# The package sorts scripts by what they cost a page. These hosts do something else than it says, as to tracking.
RECATEGORISED = {
    "clarity.ms": "site_analytics",
    "static.cloudflareinsights.com": "site_analytics",
    "scorecardresearch.com": "site_analytics",
    "newrelic.com": "site_analytics",
    "nr-data.net": "site_analytics",
    "dynamicyield.com": "site_analytics",
    "imasdk.googleapis.com": "advertising",
    "quantserve.com": "advertising",
    "quantcount.com": "advertising",
    "rlcdn.com": "advertising",
    "demdex.net": "advertising",
    "everesttech.net": "advertising",
    "microsoft.com": "utilities",
    "msecnd.net": "cdn",
    "yahooapis.com": "utilities",
}


def rows_of(entity: dict[str, Any]) -> list[list[str]]:
    owner = entity.get("company") or entity["name"]
    hosts_in: dict[str, list[str]] = {}
    for host in dict.fromkeys(domain.removeprefix("*.").lower() for domain in entity["domains"]):
        category = RECATEGORISED.get(host) or CATEGORIES.get(entity["category"], entity["category"])
        hosts_in.setdefault(category, []).append(host)
    website = entity.get("homepage", "")
    return [[OWNERS.get(owner, owner), category, website, " ".join(hosts)] for category, hosts in hosts_in.items()]


def main() -> None:
    entities = json.loads((PACKAGE / "dist" / "entities-nostats.json").read_text(encoding="utf-8"))
    with TABLE.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["owner", "category", "website", "hosts"])
        writer.writerows(sorted(row for entity in entities for row in rows_of(entity)))
    shutil.copy(PACKAGE / "LICENSE", TABLE.with_name("LICENSE.third-party-web"))


if __name__ == "__main__":
    main()
