"""The JSON API. Its docstrings and descriptions are its OpenAPI document."""

from typing import Annotated, Any, NotRequired, Self, TypeVar

from fastapi import APIRouter, Query, Request, Security
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from data_prep.errors import InputError, first_problem
from smallprint.read.reading import Reading
from smallprint.server.explanation import Explanation, PageProblem, explain_page
from smallprint.server.problems import Problem
from smallprint.server.service import Policy, Service
from smallprint.web.tosdr import TosdrResult

_EXAMPLE = "Privacy policy. We collect your email address. We share your location with advertisers."
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        401: "An extension asked without the token.",
        403: "The Host or the Origin is a website's.",
        408: "The body took too long to arrive.",
        413: "The request or the document is past a limit of size.",
        422: "The request is invalid, the URL cannot be fetched, or the document is unreadable or no policy.",
        429: "The queue is full. Ask again after Retry-After seconds.",
    }.items()
}
_ANY_FILE = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class ReadRequest(Body):
    """Exactly one of `text` and `url`."""

    model_config = ConfigDict(json_schema_extra={"oneOf": [{"required": ["text"]}, {"required": ["url"]}]})

    text: str = Field("", description="Plain text, Markdown or HTML.", examples=[_EXAMPLE])
    url: str = Field("", description="A public http or https address, for the service to fetch.")
    tosdr: bool = Field(False, description="Ask ToS;DR for its rating. This tells it the domain.")
    site: str = Field("", description="Whose policy this is, for `tosdr`; by default the host of `url`.")

    @model_validator(mode="after")
    def _has_one_policy(self) -> Self:
        if len(self.model_fields_set & {"text", "url"}) != 1:
            raise ValueError("give either `text` or `url`")
        return self


class TosdrRequest(Body):
    site: str = Field(description="A domain or a URL.", examples=["shop.example"])


class RatedReading(Reading):
    """What `smallprint read --json` prints. Offsets count code points of a segment's text."""

    tosdr: NotRequired[TosdrResult]


B = TypeVar("B", bound=Body)


async def _body(request: Request, model: type[B]) -> B:
    """JSON whatever the Content-Type, since `curl -d` calls it a form."""
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        raise InputError(first_problem(error)) from None


def _described(model: type[Body]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": model.model_json_schema()}}}}


def api_routes(service: Service) -> APIRouter:
    token = HTTPBearer(auto_error=False, description="Needed only with a browser extension's Origin.")
    router = APIRouter(prefix="/api", responses=_REFUSALS, dependencies=[Security(token)])
    # The empty requirement marks the token as optional.
    optional_token: dict[str, Any] = {"security": [{}]}

    @router.post("/read", openapi_extra=_described(ReadRequest) | optional_token)
    async def read(request: Request) -> RatedReading:
        """Read a policy that is given as text or by its URL."""
        asked = await _body(request, ReadRequest)
        policy = await service.fetch(asked.url) if "url" in asked.model_fields_set else Policy(asked.text, "text")
        reading: RatedReading = {**await service.read(policy)}
        if asked.tosdr:
            reading["tosdr"] = await service.tosdr_result(asked.site or asked.url)
        return reading

    @router.post("/read/file", openapi_extra=_ANY_FILE | optional_token)
    async def read_file(
        request: Request, name: Annotated[str, Query(description="What to call it in the answer.")] = "file"
    ) -> Reading:
        """Read the body itself: HTML, PDF, DOCX, Markdown or text."""
        if (kind := request.headers.get("content-type", "")).startswith("multipart/form-data"):
            raise InputError("send the file as the body itself, not in a form: with curl, --data-binary @FILE")
        return await service.read(Policy(await request.body(), name, kind or None))

    @router.post(
        "/explain",
        name="explain_page",
        response_model=Explanation,
        responses={422: _REFUSALS[422] | {"model": PageProblem}},
        openapi_extra=_ANY_FILE | optional_token,
    )
    async def explain(
        request: Request,
        url: Annotated[str, Query(description="The page's address.")],
        linked_from: Annotated[str, Query(description="The page that links to this one as its policy.")] = "",
    ) -> Any:
        """Read a page for the extension. The body is the page; with no body, the service fetches it."""
        content, content_type = await request.body(), request.headers.get("content-type")
        page = service.page_at(url, content, content_type) if content else await service.fetch(url)
        return await explain_page(service, page, linked_from)

    @router.post("/tosdr", openapi_extra=_described(TosdrRequest) | optional_token)
    async def community_rating(request: Request) -> TosdrResult:
        """Ask ToS;DR for its rating of a site. This tells it the domain."""
        return await service.tosdr_result((await _body(request, TosdrRequest)).site)

    return router
