import gzip
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import ClassVar

import pytest
from loopback import serving
from lxml import html

from data_prep.errors import InputError
from smallprint.web import addresses
from smallprint.web.addresses import AddressRules, ForbiddenAddress, is_public
from smallprint.web.domains import registered_domain
from smallprint.web.fetch import Fetcher, FetchError
from smallprint.web.links import policy_links

PRIVATE = (
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.1 192.0.0.192 "
    "255.255.255.255 ::1 :: fe80::1 fd00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
)
PUBLIC = "93.184.216.34"


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_are_refused(address):
    assert not is_public(address)
    with pytest.raises(ForbiddenAddress):
        AddressRules(["*=127.0.0.1:8000"]).destinations(address, 80)


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", f"::ffff:{PUBLIC}", "64:ff9b::5db8:d822"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "127.1", "LOCALHOST.", "app.localhost"])
def test_other_spellings_of_loopback_are_refused(host):
    with pytest.raises(ForbiddenAddress):
        AddressRules().destinations(host, 80)


def test_a_name_leads_only_to_its_public_addresses(monkeypatch):
    monkeypatch.setattr(addresses, "look_up", {"both.test": ["10.0.0.1", PUBLIC], "inside.test": ["10.0.0.1"]}.get)
    assert AddressRules().destinations("both.test", 443) == [(PUBLIC, 443)]
    with pytest.raises(ForbiddenAddress, match=r"inside\.test"):
        AddressRules().destinations("inside.test", 443)


def test_a_typed_url_allows_its_own_host_and_port(monkeypatch):
    monkeypatch.setattr(addresses, "look_up", lambda host: ["10.0.0.1"])
    rules = AddressRules(allowed_hosts=["http://Wiki.test:8080/a", "http://plain.test", "any.test"])
    for host, port in [("wiki.test", 8080), ("plain.test", 443), ("any.test", 22)]:
        assert rules.destinations(host, port) == [("10.0.0.1", port)]
    for host, port in [("wiki.test", 80), ("plain.test", 22), ("sub.any.test", 80)]:
        with pytest.raises(ForbiddenAddress):
            rules.destinations(host, port)


def test_a_typed_host_cannot_rebind(monkeypatch):
    answers = iter([[PUBLIC], ["10.0.0.1"]])
    monkeypatch.setattr(addresses, "look_up", lambda host: next(answers))
    rules = AddressRules(allowed_hosts=["http://site.test"])
    assert rules.destinations("site.test", 80) == rules.destinations("site.test", 80) == [(PUBLIC, 80)]


def test_mappings():
    rules = AddressRules(["*=127.0.0.1:8000", "Bücher.test=[::1]:9000"])
    assert rules.destinations("xn--bcher-kva.test", 443) == [("::1", 9000)]
    for host, port in [("other.test", 80), (PUBLIC, 80), ("127.0.0.1", 8000)]:
        assert rules.destinations(host, port) == [("127.0.0.1", 8000)]


@pytest.mark.parametrize("text", ["a.test", "a.test=127.0.0.1", "a.test=b.test:80", "=127.0.0.1:80", "*=::1:99999"])
def test_a_bad_mapping_is_named(text):
    with pytest.raises(InputError, match="expected HOST=ADDRESS:PORT"):
        AddressRules([text])


@pytest.mark.parametrize(
    ("given", "domain"),
    [
        ("https://user@CDN.Shop.co.uk.:8443/a?b=c.d", "shop.co.uk"),
        ("one.github.io", "one.github.io"),
        ("a.b.shop.test", "shop.test"),
        ("wss://www.bücher.de/", "xn--bcher-kva.de"),
        ("http://10.0.0.1:80/", "10.0.0.1"),
        ("http://[::1]/", "::1"),
        ("localhost:3000", "localhost"),
        ("http://[broken", ""),
    ],
)
def test_registered_domain(given, domain):
    assert registered_domain(given) == domain


def test_policy_links_are_ranked():
    page = html.fromstring(
        """<a href="https://captcha.test/privacy">Privacy Policy</a> <a href="/blog/privacy-tips">Ten privacy tips</a>
        <a href="/choices">Your Privacy Choices</a> <a href="javascript:show()">Privacy</a> <a href="#p">Privacy</a>
        <a href="file:///privacy">Privacy</a> <a href="http://[">Privacy</a> <a href="/terms">Terms</a>
        <a href="/p/7">Privacy</a> <a href="legal/privacy-policy#top"><b>Privacy</b> policy</a>"""
    )
    assert policy_links(page, "https://shop.test/en/") == [
        "https://shop.test/en/legal/privacy-policy",
        "https://shop.test/p/7",
        "https://captcha.test/privacy",
    ]


def test_german_links_and_a_base_address():
    page = html.fromstring(
        """<html><head><base href="/de/"></head><a href="e">Datenschutz-Einstellungen</a>
        <a href="impressum">Impressum</a> <a href="d">Daten&shy;schutzerklärung</a></html>"""
    )
    assert policy_links(page, "https://laden.test/") == ["https://laden.test/de/d"]


class Site(BaseHTTPRequestHandler):
    seen: ClassVar[list] = []

    def do_GET(self):
        self.seen.append((self.server.server_port, self.path, self.headers))
        path, _, query = self.path.partition("?")
        packed = {"Content-Encoding": "gzip"}
        status, headers, body = {
            "/": (200, {"Content-Type": "text/html"}, b"hello"),
            "/to": (302, {"Location": query}, b""),
            "/loop": (302, {"Location": "/loop"}, b""),
            "/packed": (200, packed, gzip.compress(b"hello")),
            "/cut": (200, packed, gzip.compress(b"hello")[:-9]),
            "/bomb": (200, packed, gzip.compress(bytes(2**21))),
            "/endless": (200, {}, b""),
            "/drip": (200, {}, b""),
        }.get(path, (404, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)
            while path in ("/endless", "/drip"):
                self.wfile.write(bytes(2**16 if path == "/endless" else 1))
                threading.Event().wait(0.01)

    def log_message(self, *_):
        pass


@pytest.fixture
def rules():
    Site.seen.clear()
    with serving(Site) as address:
        yield AddressRules([f"*={address.removeprefix('http://')}"])


def test_a_fetch_follows_redirects_and_ignores_the_environment(rules, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with serving(Site) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        fetched = Fetcher(rules).get("http://a.test/to?http://b.test/")
    assert (fetched.url, fetched.content, fetched.content_type) == ("http://b.test/", b"hello", "text/html")
    assert [(headers["Host"], headers["Authorization"]) for *_, headers in Site.seen] == [
        ("a.test", None),
        ("b.test", None),
    ]
    assert Fetcher(rules).get("http://a.test/packed").content == b"hello"


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/missing", "HTTP 404 Not Found"),
        ("/loop", "more than 10 redirects"),
        ("/bomb", "larger than the limit of 1 MiB"),
        ("/endless", "larger than the limit of 1 MiB"),
        ("/cut", "cut off"),
        ("/to?file:///nowhere/policy.html", "only http and https"),
        ("/to?http://a.test:x/", "Invalid URL"),
    ],
)
def test_a_failed_fetch_names_its_cause(rules, path, cause):
    with pytest.raises(FetchError, match=cause):
        Fetcher(rules, max_bytes=2**20).get(f"http://a.test{path}")


def test_a_dripping_answer_is_given_up(rules):
    with pytest.raises(FetchError, match=r"within 0\.3 seconds"):
        Fetcher(rules, seconds=0.3).get("http://a.test/drip")


def test_a_redirect_does_not_reach_another_private_server(rules):
    with serving(Site) as inside, pytest.raises(FetchError, match="private address"):
        Fetcher(rules).get(f"http://a.test/to?{inside}/")
    assert len(Site.seen) == 1


def test_a_dead_server_is_an_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match="refused"):
            Fetcher(AddressRules([f"*=127.0.0.1:{unused.getsockname()[1]}"])).get("http://a.test/")


def test_the_certificate_is_checked_against_the_name(openssl_path, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "req -x509 -newkey ed25519 -nodes -subj /CN=a.test -addext subjectAltName=DNS:a.test"
    subprocess.run([openssl_path, *make.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        fetcher = Fetcher(AddressRules([f"*=127.0.0.1:{server.server_port}"]))
        assert fetcher.get("https://a.test/").content == b"hello"
        with pytest.raises(FetchError, match="certificate"):
            fetcher.get("https://a.test/to?https://b.test/")
        server.shutdown()
