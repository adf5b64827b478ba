"""Reading cookie headers, and telling the cookies that single out a visitor."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

from smallprint.audit.traffic.visit import Cookie

DAY = 24 * 3600
# Load balancers, bot filters and web frameworks set these on any file.
_INFRASTRUCTURE = re.compile(
    r"_{0,2}cf|aws(alb|elb)|arraffinity|gclb|bigipserver|(visid_)?incap_|ak_bmsc|bm_|(php|j)sess|[cx]srf", re.I
)
_NAMED_AS_ID = re.compile(r"(^|[_-])(u|uu|gu|v|user|device)?_?id$|visitor|track", re.I)


def parse_cookie(pair: str, lasting: bool = False) -> Cookie:
    name, equals, value = pair.partition("=")
    return Cookie(name.strip(), value.strip(), lasting) if equals else Cookie("", name.strip(), lasting)


def parse_set_cookie(header: str, received: float | None = None) -> Cookie:
    """`received` is a Unix time, by default now. http.cookies silently drops a cookie with an unknown attribute."""
    pair, *rest = header.split(";")
    attributes = {name.strip().lower(): value.strip() for name, _, value in (part.partition("=") for part in rest)}
    try:
        if "max-age" in attributes:
            seconds = float(attributes["max-age"])
        else:
            expires = parsedate_tz(attributes.get("expires", ""))
            seconds = mktime_tz(expires) - (received or time.time()) if expires else 0
    except (ValueError, OverflowError):
        seconds = 0
    return parse_cookie(pair, seconds > DAY)


def is_identifier(cookie: Cookie) -> bool:
    if _INFRASTRUCTURE.match(cookie.name) or not (len(cookie.value) >= 5 and re.search(r"\d", cookie.value)):
        return False
    return (cookie.lasting and len(cookie.value) >= 8) or bool(_NAMED_AS_ID.search(cookie.name))
