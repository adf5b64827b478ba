"""A server that answers as ToS;DR's API is documented to, about invented services."""

import json
from http.server import BaseHTTPRequestHandler
from typing import ClassVar
from urllib.parse import parse_qs, urlsplit


def point(title, classification, status="approved"):
    return {"title": title, "status": status, "case": {"classification": classification}}


SERVICES = [
    {"id": 1, "name": "Reviews of shop.example", "rating": "A", "urls": ["notshop.example"]},
    {"id": 2, "name": "Example Shop", "rating": "D", "urls": ["www.shop.example"], "is_comprehensively_reviewed": True},
    {"id": 3, "name": "Example Shop's forum", "rating": "N/A", "urls": ["forum.shop.example"]},
]
POINTS = [
    point("You can delete your account", "good"),
    point("Tracks you on <b>other</b> sites", "bad"),
    point("A declined point", "blocker", "declined"),
    {"title": "A point with no case", "status": "approved", "case": None},
]


class ToSDR(BaseHTTPRequestHandler):
    asked: ClassVar[list[str]] = []

    def do_GET(self):
        self.asked.append(self.path)
        address = urlsplit(self.path)
        query = {key: values[0] for key, values in parse_qs(address.query).items()}
        if address.path == "/service/v3/":
            body = SERVICES[int(query["id"]) - 1] | {"documents": [], "points": POINTS}
        elif query["query"] == "garbled.example":
            body = ["not", "a", "search"]
        else:
            body = {"services": [each for each in SERVICES if query["query"] in json.dumps(each)]}
        self.send_response({"busy.example": 429, "down.example": 500}.get(query.get("query"), 200))
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
