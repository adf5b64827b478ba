"""Which addresses may be connected to."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from data_prep.errors import InputError
from smallprint.web.domains import host_of

Destination = tuple[str, int]

WEB_PORTS = {"http": 80, "https": 443}
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # Global according to Python before 3.11.10.


class ForbiddenAddress(InputError):
    pass


def is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet. An IPv4 address wrapped in IPv6 is judged as itself."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        wrapped = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if wrapped is None:
            return ip in _GLOBAL_UNICAST and ip.is_global
        ip = wrapped
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS


def is_plainly_private(host: str) -> bool:
    """Whether a host is known to be private without a lookup."""
    return not is_public(host) if is_address(host) else host.rpartition(".")[2] == "localhost"


def parse_mapping(text: str) -> tuple[str, Destination]:
    host, _, target = text.partition("=")
    address, _, port = target.strip().rpartition(":")
    address = address.strip("[]")
    name = "*" if host.strip() == "*" else host_of(host)
    if not (name and is_address(address) and port.isdecimal() and len(port) < 6 and 0 < int(port) < 65536):
        raise InputError(f"--resolve {text!r}: expected HOST=ADDRESS:PORT, such as staging.example=10.0.0.5:8080")
    return name, (address, int(port))


def parse_allowed(text: str) -> set[tuple[str, int | None]]:
    """A bare host stands for all its ports, and a URL without a port for the web's two."""
    is_url = "://" in text
    try:
        port = None if is_address(text) else urlsplit(text if is_url else f"//{text}").port
    except ValueError:
        raise InputError(f"{text!r} is not a valid address") from None
    ports = list(WEB_PORTS.values()) if is_url and port is None else [port]
    return {(host_of(text), each) for each in ports}


def look_up(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        raise OSError(f"the name {host} was not found") from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class AddressRules:
    """Public addresses, and the private ones that the user named.

    `resolve` holds HOST=ADDRESS:PORT, with * for every host. `allowed_hosts` holds HOST, HOST:PORT or URLs.
    """

    def __init__(self, resolve: Sequence[str] = (), allowed_hosts: Sequence[str] = ()) -> None:
        self._mapped = dict(map(parse_mapping, resolve))
        self._allowed = {each for text in allowed_hosts for each in parse_allowed(text)} | set(self._mapped.values())
        self._pinned: dict[str, list[str]] = {}

    def destinations(self, host: str, port: int) -> list[Destination]:
        """Where to connect, best first. Use these addresses: a second lookup could give others."""
        host = host_of(host)
        if host in self._mapped:
            return [self._mapped[host]]
        private = is_plainly_private(host)
        if "*" in self._mapped and not private:
            return [self._mapped["*"]]
        if {(host, port), (host, None)} & self._allowed:
            # Looked up once, or a public site that the user named could later point its name at a private address.
            addresses = self._pinned.get(host) or self._pinned.setdefault(host, look_up(host))
        else:
            addresses = [] if private else [address for address in look_up(host) if is_public(address)]
        if not addresses:
            raise ForbiddenAddress(f"{host} (port {port}) is a private address that you have not allowed")
        return [(address, port) for address in addresses]
