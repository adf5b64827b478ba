"""Who a host belongs to, by the public suffix list that tldextract ships."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import idna
from tldextract import TLDExtract

_split = TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def host_of(url_or_host: str) -> str:
    """The host as browsers send it: lower case, in ASCII, with no port or final dot. Empty if there is none."""
    text = url_or_host.strip()
    try:
        return str(ip_address(text))
    except ValueError:
        pass
    try:
        host = (urlsplit(text if "://" in text else f"//{text}").hostname or "").rstrip(".")
        return host if host.isascii() else idna.encode(host, uts46=True).decode()
    except ValueError:
        return ""


def has_known_suffix(host: str) -> bool:
    """Whether it ends as a real or an example domain does, which `logo.png` and `J.Crew` do not."""
    return bool(_split(host).suffix) or host.lower().endswith((".test", ".example"))


def is_hosted(host: str) -> bool:
    """Whether it is a customer's name under a company's domain, such as github.io."""
    return _split(host).is_private


def registered_domain(url_or_host: str) -> str:
    """`cdn.shop.co.uk` gives `shop.co.uk`. An IP address or a single name stands for itself."""
    host = host_of(url_or_host)
    parts = _split(host)
    if parts.ipv4 or ":" in host:
        return host
    # The list's default rule: an unknown last label, such as .test, is a suffix.
    return parts.top_domain_under_public_suffix or (host if parts.suffix else ".".join(host.split(".")[-2:]))
