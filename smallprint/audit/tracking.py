"""Whether a site's policy discloses a tracker, denies it or does neither, by the stances that the reader found."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from smallprint.audit.denials import (
    ALSO_ALLOWED,
    ONLY_AFTER_CONSENT,
    NotCovered,
    SeenFlow,
    denials_about,
    flow_naming,
    has_flow_to,
    own_limit,
)
from smallprint.audit.result import Purpose
from smallprint.read.reading import Quote, Reading, Stance, Statement, place_of

# The scores that a stance needs, chosen on the benchmark's development sites. One false stance among a policy's
# hundreds of sentences would excuse a tracker, so a disclosure that no flow bears out needs the most.
_SURE_OF_A_DISCLOSURE, _SURE_OF_AN_EXCEPTION, _SURE_OF_A_PROMISE = 0.95, 0.7, 0.7
# What makes room for a tracker beside "we share nothing". An analytics company may be a vendor, and an ad network
# works for itself.
_EXCEPTIONS_FOR: dict[Purpose, set[str]] = {
    "advertising": {"allows_anyone"},
    "analytics": {"allows_anyone", "allows_vendors"},
}
GENERAL_PROMISE = "denies_sharing"
_NOT_A_PROMISE = NotCovered("the model does not take it to rule out this tracker on an ordinary visit")


@dataclass(frozen=True)
class TrackerCheck:
    site: Reading
    flow: SeenFlow

    def is_disclosed(self) -> bool:
        return bool(self._disclosures())

    def broken_promise(self) -> Stance | None:
        """The clearest. A tracker of unknown purpose breaks one only if both kinds are ruled out."""
        by_purpose = [
            [each for each in self._promises(purpose) if not self._why_not_broken(each, purpose)]
            for purpose in self.flow.possible_purposes
        ]
        return by_purpose[0][0] if all(by_purpose) else None

    def set_aside(self) -> Iterator[tuple[Quote, NotCovered]]:
        """If no promise is broken: each sentence that looks like one, and why it is not held against the tracker."""
        explained = []
        for purpose in self.flow.possible_purposes:
            for promise in self._promises(purpose):
                explained.append(place_of(promise))
                yield promise, self._why_not_broken(promise, purpose) or NotCovered(f"it only rules out {purpose}")
        for denial in denials_about(self.site, self.flow, in_general=True):
            if place_of(denial) not in explained:
                yield denial, own_limit(denial, self.flow) or _NOT_A_PROMISE

    def _promises(self, purpose: Purpose) -> list[Stance]:
        return self._stances({f"denies_{purpose}", GENERAL_PROMISE}, _SURE_OF_A_PROMISE)

    def _why_not_broken(self, promise: Stance, purpose: Purpose) -> NotCovered | None:
        if self.flow.is_only_after_consent and any(each["qualified"] for each in self._flows_of(promise)):
            return ONLY_AFTER_CONSENT
        allowing = self._disclosures()
        if promise["stance"] == GENERAL_PROMISE:
            allowing += self._stances(_EXCEPTIONS_FOR[purpose], _SURE_OF_AN_EXCEPTION)
        applying = (each for each in allowing if not (self.flow.is_without_consent and self._needs_consent(each)))
        return next((NotCovered(ALSO_ALLOWED, each) for each in applying), None)

    def _disclosures(self) -> list[Quote]:
        names = {f"allows_{purpose}" for purpose in self.flow.possible_purposes}
        stances = self._stances(names, 0 if has_flow_to(self.site, self.flow) else _SURE_OF_A_DISCLOSURE)
        naming = flow_naming(self.site, self.flow)
        return [naming, *stances] if naming else [*stances]

    def _needs_consent(self, sentence: Quote) -> bool:
        sharing = [each for each in self._flows_of(sentence) if each["practice"] in ("shared", "sold")]
        return bool(sharing) and all("by_choice" in each["marks"] for each in sharing)

    def _stances(self, names: Collection[str], least_score: float) -> list[Stance]:
        """The surest comes first."""
        found = (each for each in self.site["stances"] if each["stance"] in names and each["score"] >= least_score)
        return sorted(found, key=lambda each: -each["score"])

    def _flows_of(self, sentence: Quote) -> list[Statement]:
        return [each for each in self.site["statements"] if place_of(each) == place_of(sentence)]
