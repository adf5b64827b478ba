import base64
import hashlib
import json

import pytest
from audit_parts import visit

from smallprint.audit.traffic.har_format import as_har
from smallprint.audit.traffic.visit import Exchange

EMAIL = "jane.roe@mail.example"
SHA = hashlib.sha256(EMAIL.encode()).hexdigest()
PACKED = base64.b64encode(json.dumps({"user": EMAIL}).encode()).decode()


def sent(path, body="", *earlier):
    loaded = visit(*earlier, Exchange(f"http://ads.test/{path}", body=body))
    stored = repr(loaded) + json.dumps(as_har(loaded))
    assert not any(secret in stored for secret in ("jane", SHA[:20], PACKED[:20], "5550123", "48.85"))
    return loaded.requests[-1].personal_data


@pytest.mark.parametrize(
    ("path", "body", "kind"),
    [
        ("p?u=jane.roe%40mail.example", "", "email"),
        ("p?dl=http%3A%2F%2Fsite.test%2F%3Fto%3Djane.roe%2540mail.example", "", "email"),
        ("users/jane.roe%2540mail.example/seen", "", "email"),
        (f"p/{PACKED}", "", "email"),
        ("p", json.dumps({"traits": {"login": EMAIL}}), "email"),
        (f"tr?ud%5Bem%5D={SHA}", "", "hashed_email"),
        ("p", json.dumps({"hashedEmail": [SHA]}), "hashed_email"),
        (f"p?em=tv.1~em.{'A' * 43}", "", "hashed_email"),
        ("p", f'Content-Disposition: form-data; name="ud[ph]"\r\n\r\n{SHA}\r\n', "hashed_phone"),
        ("p?n=%2B14155550123", "", "phone"),
        ("call/+14155550123", "", "phone"),
        ("p", '{"phone_number": "(415) 555-0123"}', "phone"),
        ("p?lat=48.8584&lng=2.2945", "", "coordinates"),
        ("p", '{"geo":{"lat":48.8584,"lon":-2.2945}}', "coordinates"),
        ("p?ll=48.8584%2C2.2945", "", "coordinates"),
        ("geo/48.8584,2.2945", "", "coordinates"),
    ],
)
def test_what_is_sent_is_noted_and_never_stored(path, body, kind):
    assert sent(path, body) == [kind]


@pytest.mark.parametrize(
    "path",
    [
        "logo@2x.png",
        "npm/chart@4.4.10/chart.js",
        "p?text=Write%20to%20info%40site.test",
        f"p?build={SHA}&em=true&ph=1080&t=1790000000000&mobile=0",
        f"p?em={hashlib.sha256(b'').hexdigest()}",
        "p?lat=0.000&lon=0.000",
        "p?lat=12.345&timings=48.123,2.456",
    ],
)
def test_what_only_looks_personal(path):
    assert sent(path) == []


def test_the_hash_of_an_address_that_the_page_has_is_known_under_any_name():
    assert sent(f"p?x={SHA}", "", Exchange("http://site.test/login", "POST", body=f"e={EMAIL}")) == ["hashed_email"]
