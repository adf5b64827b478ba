"""The pages for people: the form, the report that answers it, and the API's reference."""

import re
from base64 import b64encode
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from data_prep.errors import InputError
from finetune.display.pages import templates
from smallprint.read.documents import SUFFIXES, NotAPolicy
from smallprint.read.reading import Reading
from smallprint.report import READING_TEMPLATES
from smallprint.report.reading_page import page_values
from smallprint.server.problems import SERVICE_TEMPLATES, STATUS, code_of
from smallprint.server.service import Policy, Service
from smallprint.web.links import is_of_site
from smallprint.web.tosdr import TosdrResult

_LINKS_OFFERED = 3


def page_routes(service: Service) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    def render(name: str, status: int = 200, **values: Any) -> HTMLResponse:
        template = templates(SERVICE_TEMPLATES, READING_TEMPLATES).get_template(f"{name}.html.jinja")
        return HTMLResponse(template.render(limits=service.limits, suffixes=SUFFIXES, **values), status)

    def render_report(reading: Reading, tosdr_result: TosdrResult | None) -> HTMLResponse:
        """The download is inside the page, so the service need not keep the report."""
        values = page_values(reading, tosdr_result)
        report = templates(READING_TEMPLATES).get_template("reading.html.jinja").render(values)
        name = "-".join(re.findall(r"\w+", values["view"]["title"].lower()))[:60]
        download = {"name": f"{name}-report.html", "base64": b64encode(report.encode()).decode()}
        return render("served", **values, download=download)

    @router.get("/")
    def form() -> HTMLResponse:
        return render("form", given={}, error="", links=[])

    @router.post("/")
    async def report(request: Request) -> HTMLResponse:
        async with request.form(max_files=1, max_fields=8, max_part_size=service.limits.body_bytes) as given:
            url, links = _address(given), []
            try:
                policy = await service.fetch(url) if url else await _sent_policy(given)
                if url:
                    survey = await service.survey(policy, is_linked="link" in given)
                    # A page also links to the policies of the services that it embeds.
                    links = [link.url for link in survey.links if is_of_site(link.url, policy.source)]
                    # A home page's cookie notice would be enough for a grade.
                    if links and not (survey.is_titled or survey.is_pointed_to):
                        raise NotAPolicy(f"{policy.source}: this page is not a privacy policy")
                reading = await service.read(policy)
            except InputError as error:
                offered = links[:_LINKS_OFFERED]
                return render("form", STATUS[code_of(error)], given=given, error=str(error), links=offered)
        tosdr_result = await service.tosdr_result(url) if url and "tosdr" in given else None
        return await run_in_threadpool(render_report, reading, tosdr_result)

    @router.get("/form.js")
    def script() -> FileResponse:
        return FileResponse(SERVICE_TEMPLATES / "form.js", media_type="text/javascript")

    @router.get("/docs")
    def reference(request: Request) -> HTMLResponse:
        """FastAPI's own would load its scripts from a CDN."""
        return render("reference", api=request.app.openapi())

    return router


def _address(given: FormData) -> str:
    """The address to fetch, if that is what the pressed button asks for: the typed one, or an offered link."""
    address = str(given.get("url", "") if given.get("read") == "url" else given.get("link", "")).strip()
    return address if not address or re.match(r"[A-Za-z]+://", address) else f"https://{address.lstrip('/')}"


async def _sent_policy(given: FormData) -> Policy:
    if given.get("read") == "url":
        raise InputError("type the policy's address first")
    if given.get("read") == "file":
        if not isinstance(file := given.get("file"), UploadFile) or not file.filename:
            raise InputError("choose a file first")
        return Policy(await file.read(), file.filename, file.content_type)
    return Policy(str(given.get("text", "")), "pasted text")
