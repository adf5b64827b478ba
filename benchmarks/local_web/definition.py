"""The files of the local web, as its README describes them."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError, field_validator

from data_prep.errors import InputError, first_problem, unknown
from data_prep.files import read_yaml
from smallprint.read.vocabulary import DATA_TYPES, VAGUE_TYPES

SETS = ("development", "held_out")


class Page(BaseModel, extra="forbid"):
    html: str | None = None
    markdown: str | None = None
    script: str | None = None
    css: str | None = None
    file: Literal["pixel", "photo", "font", "empty"] | None = None
    redirect: str | None = None
    cookie: str | None = None


class Planted(BaseModel, extra="forbid"):
    party: str
    contradiction: list[str] = []
    gap: list[str] = []
    why: str

    @field_validator("contradiction", "gap")
    @classmethod
    def _known(cls, items: list[str]) -> list[str]:
        known = {"tracking", *DATA_TYPES} - set(VAGUE_TYPES)
        if strays := set(items) - known:
            raise ValueError(unknown("type", strays.pop(), known))
        return items


class Listed(BaseModel, extra="forbid"):
    owner: str
    category: str
    policy: str | None = None


class Registrant(BaseModel, extra="forbid"):
    name: str
    email: str = ""


class Domain(BaseModel, extra="forbid"):
    pages: dict[str, Page]
    planted: list[Planted] | None = None
    listed: Listed | None = None
    registrant: Registrant | None = None


Web = dict[str, Domain]


def load_set(name: str) -> Web:
    web = {}
    for path in sorted(Path(__file__).with_name(name).glob("*.yaml")):
        try:
            web[path.stem] = Domain.model_validate(read_yaml(path))
        except ValidationError as error:
            raise InputError(f"{path}: {first_problem(error)}") from None
    return web


def sites_in(web: Web) -> list[str]:
    return [f"http://{name}/" for name, domain in web.items() if domain.planted is not None]
