from contextlib import contextmanager
from http.server import HTTPServer
from threading import Thread


@contextmanager
def serving(handler, server_class=HTTPServer):
    """The address of a server on loopback."""
    with server_class(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
