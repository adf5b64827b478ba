"""An OpenAI-compatible server on loopback that answers as a test tells it to."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace


def completion(text, logprobs=None, finish="stop"):
    """`logprobs` has the listed tokens of each position, the one that was drawn first."""
    positions = [
        {"token": next(iter(listed)), "top_logprobs": [{"token": t, "logprob": p} for t, p in listed.items()]}
        for listed in logprobs or []
    ]
    choice = {"message": {"content": text}, "finish_reason": finish, "logprobs": logprobs and {"content": positions}}
    return {"choices": [choice], "usage": {"prompt_tokens": 30, "total_tokens": 32}}


def prompt_of(body):
    return body["messages"][0]["content"]


@contextmanager
def mock_endpoint(respond):
    """`respond` takes a request's body, and gives the response's or else (status, body). Set `models` to list some."""
    seen = SimpleNamespace(bodies=[], headers=[], models=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_json(200, {"data": seen.models})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            seen.bodies.append(body)
            seen.headers.append({name.lower(): value for name, value in self.headers.items()})
            response = respond(body)
            self.send_json(*(response if isinstance(response, tuple) else (200, response)))

        def send_json(self, status, content):
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("content-type", "application/json")
                self.send_header("retry-after-ms", "1")
                self.send_header("location", f"{seen.url}/elsewhere")
                self.end_headers()
                self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        seen.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield seen
        finally:
            server.shutdown()
