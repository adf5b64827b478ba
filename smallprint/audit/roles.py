"""Which third parties are trackers: by their listing, then by what their requests did, then by their policy."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from smallprint.audit.known.listings import TRACKER_CATEGORIES
from smallprint.audit.parties import Party
from smallprint.audit.result import Purpose, Role
from smallprint.audit.traffic.signs import SIGNS, STRONG_SIGNS
from smallprint.audit.traffic.visit import Request
from smallprint.read.predicates import is_affirmed
from smallprint.read.reading import Reading
from smallprint.web.domains import registered_domain

_HARMLESS_CATEGORIES = ("hosting", "cdn", "consent")
# Their pictures are only files, and their scripts, frames and pixels serve advertising.
_WIDGET_CATEGORIES = ("social_media", "marketing")
_PASSIVE_KINDS = ("font", "stylesheet", "image", "media")
_ABOUT_THE_VISITOR = {"cookie_passed", "visitor_id", "page_address"}
_VERSIONED_LIBRARY = re.compile(r"[/@-]v?\d+\.\d+")


@dataclass(frozen=True)
class Classification:
    role: Role
    why: str
    purpose: Purpose | None = None
    # The requests that make it a tracker, the most telling first.
    tracking: Sequence[Request] = ()
    takes_payments: bool = False


@dataclass(frozen=True)
class PolicySubjects:
    """How many sentences of a party's own policy have a flow for each purpose, or of payment details."""

    advertising: int
    analytics: int
    service: int
    payments: int

    @property
    def tracking(self) -> int:
        return self.advertising + self.analytics

    @property
    def purpose(self) -> Purpose | None:
        if not self.tracking:
            return None
        return "advertising" if self.advertising >= self.analytics else "analytics"


def classify(party: Party, reading: Reading | None) -> Classification:
    subjects = _subjects_of(reading)
    if tracker := _listed_tracker(party) or _observed_tracker(party, subjects):
        return tracker
    category = next(filter(None, map(party.category_of, party.requests)), None)
    why = _listed_as(category) if category else None
    has_signs = any(each.signs for each in party.requests)
    # A chat button is only a script until it is pressed.
    if all(each.is_for_a_file for each in party.requests) and not has_signs and category != "customer_interaction":
        return Classification("host", "only served files")
    if subjects.payments > subjects.tracking and any(each.kind == "frame" for each in party.requests):
        return Classification("service", "by its policy, it takes payments", takes_payments=True)
    return Classification(
        "service", why or ("by its policy, it provides a service" if has_signs else "no sign of tracking")
    )


def _listed_tracker(party: Party) -> Classification | None:
    for category, purpose in TRACKER_CATEGORIES.items():
        if any(party.category_of(each) == category for each in party.requests):
            tracking = [each for each in party.requests if party.category_of(each) in TRACKER_CATEGORIES]
            # Audience data for ads is often listed as analytics, and shows itself by whom it is loaded.
            if purpose == "analytics" and party.called_by:
                why = f"{_listed_as(category)}, and loaded by {min(party.called_by)}, an ad network"
                return Classification("tracker", why, "advertising", tracking)
            return Classification("tracker", _listed_as(category), purpose, tracking)
    for category in _WIDGET_CATEGORIES:
        listed = (each for each in party.requests if party.category_of(each) == category)
        if tracking := [each for each in listed if each.signs or each.kind not in _PASSIVE_KINDS]:
            return Classification(
                "tracker", f"{_listed_as(category)}, and it runs on the page", "advertising", tracking
            )
    return None


def _observed_tracker(party: Party, subjects: PolicySubjects) -> Classification | None:
    unlisted = [each for each in party.requests if not party.category_of(each)]
    suspected = [each for each in party.requests if party.category_of(each) not in _HARMLESS_CATEGORIES]
    if syncing := [each for each in party.requests if _is_sync(each, party)]:
        why = f"a request comes from or leads to {min(party.syncs_with | party.called_by)}, an ad network"
        return Classification("tracker", why, "advertising", [*syncing, *unlisted])

    # A listed service, such as a captcha, has cookies and beacons of its own.
    if reports := [
        each
        for each in suspected
        if party.category_of(each) and "pixel" in each.signs and _ABOUT_THE_VISITOR.intersection(each.signs)
    ]:
        return Classification("tracker", _shown_by(reports[0]), None, [*reports, *unlisted])

    if unlisted and (signs := unlisted[0].signs):
        # Payment forms watch the browser too, against fraud.
        is_a_service = subjects.service > 2 * subjects.tracking and STRONG_SIGNS.isdisjoint(signs)
        if not (is_a_service or subjects.payments > subjects.tracking):
            return Classification("tracker", _shown_by(unlisted[0]), subjects.purpose, unlisted)
    elif subjects.advertising > max(subjects.service, subjects.analytics) and any(map(_may_track_unseen, unlisted)):
        why = "it runs on the page, and its policy is mostly about advertising"
        return Classification("tracker", why, "advertising", unlisted)
    return None


def _is_sync(request: Request, party: Party) -> bool:
    if registered_domain(request.redirect_to) in party.syncs_with:
        return True
    if party.category_of(request) in _HARMLESS_CATEGORIES:
        return False
    if request.via in party.syncs_with and request.kind == "script":
        return True
    # An ad also has its pictures, fonts and libraries.
    is_answered_file = request.is_for_a_file and request.status in (200, 206, 304) and not request.signs
    may_be_pixel = request.kind == "image" or not request.is_for_a_file
    return request.via in party.syncs_with | party.called_by and may_be_pixel and not is_answered_file


def _may_track_unseen(request: Request) -> bool:
    is_own_script = request.kind == "script" and not _VERSIONED_LIBRARY.search(request.url.split("/", 3)[-1])
    return is_own_script or not request.is_for_a_file


def _subjects_of(reading: Reading | None) -> PolicySubjects:
    in_sentences = set()
    for each in filter(is_affirmed, reading["statements"] if reading else []):
        in_sentences |= {
            (each["segment"], each["start"], subject) for subject in [each["data_type"], *each["purposes"]]
        }
    count = Counter(subject for *_, subject in in_sentences)
    service = count["basic_service"] + count["operation_and_security"]
    return PolicySubjects(count["advertising"], count["analytics"], service, count["financial"])


def _listed_as(category: str) -> str:
    return f"listed as {category.replace('_', ' ')}"


def _shown_by(request: Request) -> str:
    gravest = [words for sign, words in SIGNS.items() if sign in request.signs][:2]
    return f"a request {' and '.join(gravest)}"
