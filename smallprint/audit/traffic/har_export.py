"""Writing a HAR file that holds no secrets."""

from importlib.metadata import version
from typing import Any

from smallprint.audit.traffic.har_entries import SavedVisit
from smallprint.audit.traffic.visit import Request, Visit


def as_har(visit: Visit) -> dict[str, Any]:
    """HAR 1.2, built from what was stored, so no header, body or cookie value can be in it."""
    started = visit.requests[0].started
    return {
        "log": {
            "version": "1.2",
            "creator": {"name": "smallprint", "version": version("smallprint")},
            "pages": [{"id": "page", "title": visit.site, "startedDateTime": started, "pageTimings": {}}],
            "_visit": {key: getattr(visit, key) for key in SavedVisit.model_fields},
            "entries": [_entry(request) for request in visit.requests],
        }
    }


def _entry(request: Request) -> dict[str, Any]:
    def message(cookies: list[str]) -> dict[str, Any]:
        named = [{"name": name, "value": ""} for name in cookies]
        return {"httpVersion": "", "cookies": named, "headers": [], "headersSize": -1, "bodySize": -1}

    referrer = [{"name": "Referer", "value": f"{request.url.partition(':')[0]}://{request.via}/"}]
    return {
        "pageref": "page",
        "startedDateTime": request.started,
        "time": 0,
        "request": message(request.cookies_sent)
        | {"method": request.method, "url": request.url, "queryString": [], "headers": referrer},
        "response": message(request.cookies_set)
        | {
            "status": request.status,
            "statusText": "",
            "content": {"size": 0, "mimeType": request.mime_type},
            "redirectURL": request.redirect_to,
            "_error": request.error or None,
        },
        "cache": {},
        "timings": {"send": 0, "wait": 0, "receive": 0},
        "_resourceType": request.kind,
        "_signs": request.signs,
        "_personalData": request.personal_data,
        "_consent": request.consent,
    }
