"""Whether a site's policy discloses a tracker, denies it or does neither, by the stances that the reader found."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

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
from smallprint.read.reading import Quote, Reading, Stance, Statement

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

_Place = tuple[int, int]


@dataclass(frozen=True)
class TrackerCheck:
    site: Reading
    flow: SeenFlow

    def is_disclosed(self) -> bool:
        return bool(self._disclosures)

    def broken_promise(self) -> Stance | None:
        """The clearest. A tracker of unknown purpose breaks one only if both kinds are ruled out."""
        by_purpose = [[promise for promise, excuse in judged if not excuse] for judged in self._judged.values()]
        return by_purpose[0][0] if all(by_purpose) else None

    def set_aside(self) -> list[tuple[Quote, NotCovered]]:
        """If no promise is broken: each sentence that looks like one, and why it is not held against the tracker."""
        found: dict[_Place, tuple[Quote, NotCovered]] = {}
        for denial in denials_about(self.site, self.flow, in_general=True):
            found[_place(denial)] = denial, own_limit(denial, self.flow) or _NOT_A_PROMISE
        for purpose, judged in self._judged.items():
            found |= {_place(each): (each, NotCovered(f"it only rules out {purpose}")) for each, _ in judged}
        for judged in self._judged.values():
            found |= {_place(each): (each, excuse) for each, excuse in judged if excuse}
        return list(found.values())

    @cached_property
    def _judged(self) -> dict[Purpose, list[tuple[Stance, NotCovered | None]]]:
        """For each purpose that the tracker may have: the promises, each with why it is not broken."""
        return {purpose: list(self._judge(purpose)) for purpose in self.flow.possible_purposes}

    def _judge(self, purpose: Purpose) -> Iterator[tuple[Stance, NotCovered | None]]:
        disclosure = self._first_that_applies(self._disclosures)
        exception = self._first_that_applies(self._stances(_EXCEPTIONS_FOR[purpose], _SURE_OF_AN_EXCEPTION))
        for promise in self._stances({f"denies_{purpose}", GENERAL_PROMISE}, _SURE_OF_A_PROMISE):
            allowing = disclosure or (exception if promise["stance"] == GENERAL_PROMISE else None)
            if self.flow.is_only_after_consent and any(each["qualified"] for each in self._flows[_place(promise)]):
                yield promise, ONLY_AFTER_CONSENT
            else:
                yield promise, NotCovered(ALSO_ALLOWED, allowing) if allowing else None

    @cached_property
    def _disclosures(self) -> list[Quote]:
        allowing, denying = (
            {f"{verb}_{each}" for each in self.flow.possible_purposes} for verb in ("allows", "denies")
        )
        stances = self._stances(allowing, 0 if has_flow_to(self.site, self.flow) else _SURE_OF_A_DISCLOSURE)
        # "Advertisers get nothing from us" shares its words with a disclosure. The surer reading stands.
        denied = {_place(each): each["score"] for each in self._stances(denying, _SURE_OF_A_PROMISE)}
        found: list[Quote] = [each for each in stances if each["score"] > denied.get(_place(each), 0)]
        naming = flow_naming(self.site, self.flow)
        return [naming, *found] if naming else found

    def _first_that_applies(self, sentences: Iterable[Quote]) -> Quote | None:
        return next(
            (each for each in sentences if not (self.flow.is_without_consent and self._needs_consent(each))), None
        )

    def _needs_consent(self, sentence: Quote) -> bool:
        sharing = [each for each in self._flows[_place(sentence)] if each["practice"] in ("shared", "sold")]
        return bool(sharing) and all("by_choice" in each["marks"] for each in sharing)

    def _stances(self, names: Collection[str], least_score: float) -> list[Stance]:
        """The surest comes first."""
        found = (each for each in self.site["stances"] if each["stance"] in names and each["score"] >= least_score)
        return sorted(found, key=lambda each: -each["score"])

    @cached_property
    def _flows(self) -> defaultdict[_Place, list[Statement]]:
        by_place = defaultdict(list)
        for statement in self.site["statements"]:
            by_place[_place(statement)].append(statement)
        return by_place


def _place(sentence: Quote) -> _Place:
    return sentence["segment"], sentence["start"]
