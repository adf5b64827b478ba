"""Visiting a page once for each choice of consent, and joining what the visits saw."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from smallprint.audit.traffic.visit import NO_BANNER, Consent, ConsentVisit, Visit
from smallprint.web.domains import registered_domain


async def visit_with_each(consents: Sequence[Consent], load: Callable[[Consent], Awaitable[Visit]]) -> Visit:
    """A page that fails, or has no banner to answer, is loaded only once."""
    first = await load(consents[0])
    if first.error:
        return first
    visits, outcomes = [first], list(first.consent)
    for consent in consents[1:]:
        if not first.has_banner:
            outcomes.append(ConsentVisit(visit=consent, clicked=[], problem=NO_BANNER))
        elif (visit := await load(consent)).error:
            outcomes.append(ConsentVisit(visit=consent, clicked=[], problem=f"the page did not load: {visit.error}"))
        else:
            visits.append(visit)
            outcomes += visit.consent
    made = [each for each in visits if not each.consent[0]["problem"]] or [first]
    # A consent wall may stand on another domain, and lead back to the site once it is answered.
    main = next((each for each in made if registered_domain(each.final_url) == registered_domain(each.site)), made[0])
    return replace(
        main,
        requests=[request for each in made for request in each.requests],
        policy_links=list(dict.fromkeys(link for each in [main, *made] for link in each.policy_links)),
        cut_short=next(filter(None, (each.cut_short for each in made)), None),
        consent=outcomes,
        banner_picture=next(filter(None, (each.banner_picture for each in visits)), None),
    )
