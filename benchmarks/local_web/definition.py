"""The files of the local web, as its README describes them."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from data_prep.errors import InputError, first_problem
from data_prep.files import read_yaml


class Page(BaseModel, extra="forbid"):
    html: str | None = None
    markdown: str | None = None
    script: str | None = None
    css: str | None = None
    file: Literal["pixel", "photo", "font", "empty"] | None = None
    redirect: str | None = None
    cookie: str | None = None


class Listed(BaseModel, extra="forbid"):
    owner: str
    category: str
    policy: str | None = None


class Registrant(BaseModel, extra="forbid"):
    name: str
    email: str = ""


class Domain(BaseModel, extra="forbid"):
    pages: dict[str, Page]
    is_site: bool = False
    listed: Listed | None = None
    registrant: Registrant | None = None


Web = dict[str, Domain]


def load_web() -> Web:
    web = {}
    for path in sorted(Path(__file__).with_name("domains").glob("*.yaml")):
        try:
            web[path.stem] = Domain.model_validate(read_yaml(path))
        except ValidationError as error:
            raise InputError(f"{path}: {first_problem(error)}") from None
    return web


def sites_in(web: Web) -> list[str]:
    return [f"http://{name}/" for name, domain in web.items() if domain.is_site]
