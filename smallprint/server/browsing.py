"""The extension's question about a page: is this the site's policy, and if not, which link leads there?"""

from typing import NotRequired

from starlette.responses import JSONResponse

from smallprint.read.documents import NotAPolicy
from smallprint.read.reading import Reading
from smallprint.server.explanation import Explanation, explain
from smallprint.server.problems import Problem, refusal
from smallprint.server.service import Policy, Service
from smallprint.server.survey import Survey
from smallprint.web.domains import registered_domain
from smallprint.web.links import is_of_site, is_providers

_LINKS_OFFERED = 4
# A page of fewer words may be only a policy's summary, or its introduction.
_SHORT_WORDS = 400
# A newsletter's line and a cookie notice together have fewer sentences about data than this.
_FEWEST_SENTENCES_UNTITLED = 8
_UNTITLED = "this page is not a privacy policy"
_CLOSED = "the text of its sections is not in the page until they are opened, and part of a policy gets no grade"


class PageProblem(Problem):
    """With `not_a_policy` come the page's links to its policy, best first, and whether they lead to another site."""

    links: NotRequired[list[str]]
    elsewhere: NotRequired[bool]
    # Whether the page presents itself as a policy all the same.
    seems_policy: NotRequired[bool]


async def explain_page(service: Service, page: Policy, linked_from: str) -> Explanation | JSONResponse:
    if linked_from and is_providers(page.source, linked_from):
        return _refusal(page, f"it leads to the policy of another company, {registered_domain(page.source)}", [], False)
    survey = await service.survey(page, is_linked=bool(linked_from))
    seems_policy = survey.is_titled or survey.is_pointed_to
    # A policy's links to other sites are to the services that it uses.
    links = [link for link in survey.links if not seems_policy or is_of_site(link.url, page.source)]
    plain = [link.url for link in links if link.is_plain]
    try:
        if links and not seems_policy:
            raise NotAPolicy(_UNTITLED)
        reading = await _read_whole(service, page, survey)
    except NotAPolicy as error:
        offered = plain if survey.has_full_name else [link.url for link in links]
        return _refusal(page, str(error).removeprefix(f"{page.source}: "), offered, seems_policy)
    is_short = reading["readability"]["words"] < _SHORT_WORDS
    return explain(
        reading,
        is_short=is_short,
        links=plain[:_LINKS_OFFERED] if is_short or not survey.has_full_name else [],
        elsewhere=bool(linked_from) and not is_of_site(page.source, linked_from),
    )


async def _read_whole(service: Service, page: Policy, survey: Survey) -> Reading:
    """Silence earns a good grade, so a fragment must get none."""
    if survey.lacks_sections and (survey.is_titled or survey.is_pointed_to):
        raise NotAPolicy(_CLOSED)
    reading = await service.read(page)
    if survey.may_lack_sections and reading["readability"]["words"] < _SHORT_WORDS:
        raise NotAPolicy(_CLOSED)
    sentences = {(each["segment"], each["start"]) for each in reading["statements"]}
    if not survey.is_titled and len(sentences) < _FEWEST_SENTENCES_UNTITLED:
        raise NotAPolicy(_UNTITLED)
    return reading


def _refusal(page: Policy, detail: str, links: list[str], seems_policy: bool) -> JSONResponse:
    elsewhere = bool(links) and not is_of_site(links[0], page.source)
    return refusal("not_a_policy", detail, links=links[:_LINKS_OFFERED], elsewhere=elsewhere, seems_policy=seems_policy)
