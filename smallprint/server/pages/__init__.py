"""The pages for people: the form, the report that answers it, and the API's reference."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse
from jinja2 import Environment, FileSystemLoader
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from data_prep.errors import InputError
from smallprint import report
from smallprint.read.documents import SUFFIXES
from smallprint.report.page import render_page
from smallprint.server.problems import STATUS, code_of
from smallprint.server.service import Policy, Service

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader([_FOLDER, Path(report.__file__).parent / "templates"]),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def pages(service: Service) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    def render(name: str, status: int = 200, **values: Any) -> HTMLResponse:
        page = _TEMPLATES.get_template(f"{name}.html.jinja").render(limits=service.limits, suffixes=SUFFIXES, **values)
        return HTMLResponse(page, status)

    @router.get("/")
    def form() -> HTMLResponse:
        return render("form", given={})

    @router.post("/")
    async def read(request: Request) -> HTMLResponse:
        async with request.form(max_files=1, max_fields=4, max_part_size=service.limits.body_bytes) as given:
            try:
                reading = await service.read(await _policy(service, given))
            except InputError as error:
                return render("form", STATUS[code_of(error)], given=given, error=str(error))
        crowd = await service.crowd(str(given.get("url", ""))) if "tosdr" in given else None
        return HTMLResponse(await run_in_threadpool(render_page, reading, crowd))

    @router.get("/form.js")
    def script() -> FileResponse:
        return FileResponse(_FOLDER / "form.js", media_type="text/javascript")

    @router.get("/docs")
    def reference(request: Request) -> HTMLResponse:
        """FastAPI's own would load its scripts from a CDN."""
        return render("reference", api=request.app.openapi())

    return router


async def _policy(service: Service, given: FormData) -> Policy:
    if isinstance(file := given.get("file"), UploadFile):
        return Policy(await file.read(), file.filename or "file", file.content_type)
    if "url" in given:
        return await service.fetch(str(given["url"]).strip())
    return Policy(str(given.get("text", "")), "pasted text")
