"""The routes behind their guards, on a loopback port."""

import errno
import os
import socket
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from data_prep.errors import InputError
from smallprint.server.api import api_routes
from smallprint.server.guards import LimitsMiddleware, with_access_check
from smallprint.server.problems import answering_errors, refusal
from smallprint.server.service import Service
from smallprint.server.web_form import page_routes


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot listen on port {port}: {cause}; choose another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    return "http://{}:{}".format(*listener.getsockname())


def web_server(service: Service, token: str) -> uvicorn.Server:
    limits = service.limits
    app = FastAPI(
        title="smallprint",
        version=version("smallprint"),
        description=f"Reads privacy policies on this machine: {limits.requests} requests at once, "
        f"of up to {limits.body_size} each.",
        docs_url=None,
        redoc_url=None,
        exception_handlers={RequestValidationError: _invalid},
    )
    app.include_router(api_routes(service))
    app.include_router(page_routes(service))
    app.add_middleware(LimitsMiddleware, limits)
    app.add_middleware(answering_errors)
    # No access log: the addresses in it would be the user's browsing history.
    config = uvicorn.Config(
        with_access_check(app, token),
        lifespan="off",
        ws="none",
        access_log=False,
        log_config=None,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    return refusal("invalid", f"{problem['loc'][-1]}: {problem['msg']}")
