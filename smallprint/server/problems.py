"""How the service says no: a status, a code for programs and a sentence for people."""

import asyncio
import logging
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from data_prep.errors import InputError
from finetune.display.pages import templates
from smallprint.read.documents import NotAPolicy, TooLarge
from smallprint.web.fetch import FetchError

Code = Literal[
    "unpaired",
    "forbidden",
    "too_slow",
    "too_large",
    "invalid",
    "not_a_policy",
    "cannot_fetch",
    "busy",
    "failed",
    "stopped",
]
STATUS: dict[Code, int] = {
    "unpaired": 401,
    "forbidden": 403,
    "too_slow": 408,
    "too_large": 413,
    "invalid": 422,
    "not_a_policy": 422,
    "cannot_fetch": 422,
    "busy": 429,
    "failed": 500,
    "stopped": 503,
}
_CODES: dict[type, Code] = {TooLarge: "too_large", NotAPolicy: "not_a_policy", FetchError: "cannot_fetch"}
SERVICE_TEMPLATES = Path(__file__).parent / "templates"

log = logging.getLogger(__name__)


class Problem(TypedDict):
    error: Code
    detail: str


def code_of(error: InputError) -> Code:
    return next((code for kind, code in _CODES.items() if isinstance(error, kind)), "invalid")


class Refusal(JSONResponse):
    """JSON, but for the service's own form, whose answer a person reads."""

    def __init__(self, problem: dict[str, Any], headers: Mapping[str, str] | None) -> None:
        super().__init__(problem, STATUS[problem["error"]], headers)
        self._detail = problem["detail"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (scope["method"], scope["path"]) == ("POST", "/"):
            page = templates(SERVICE_TEMPLATES).get_template("refused.html.jinja").render(detail=self._detail)
            await HTMLResponse(page, self.status_code)(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)


def refusal(code: Code, detail: str, headers: Mapping[str, str] | None = None, **more: Any) -> JSONResponse:
    return Refusal({"error": code, "detail": detail, **more}, headers)


def answering_errors(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except InputError as error:
            await refusal(code_of(error), str(error))(scope, receive, send)
        except asyncio.CancelledError:
            await refusal("stopped", "the service was stopped before it could answer")(scope, receive, send)
        except Exception as error:
            # Without its message, which may quote the policy.
            log.error("%s%s", "".join(traceback.format_tb(error.__traceback__)), type(error).__name__)
            await refusal("failed", "the service failed on this request; its log says where")(scope, receive, send)

    return answer
