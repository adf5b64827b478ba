"""A SOCKS5 proxy on loopback that holds a browser to the address rules.

Intercepting requests in the browser would miss redirects, WebSockets and workers, and the browser would look each
name up again after it was checked.
"""

import asyncio
import struct
from contextlib import suppress
from typing import Self

from smallprint.web.addresses import AddressRules, ForbiddenAddress

MAX_CONNECTIONS = 1000
_CONNECT_SECONDS = 5
_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT_BY_NAME = b"\x05\x01\x00\x03"  # Chromium sends even IP addresses as names.
_GRANTED = b"\x05\x00\x00\x01" + bytes(6)
_REFUSED = b"\x05\x02\x00\x01" + bytes(6)


class GuardingProxy:
    """Serves one page load, and stops relaying after `max_bytes` or `MAX_CONNECTIONS`."""

    def __init__(self, rules: AddressRules, max_bytes: int) -> None:
        self._rules = rules
        self._bytes_left = max_bytes
        self._connections_left = MAX_CONNECTIONS
        self._tasks: set[asyncio.Task[None]] = set()
        self.failures: dict[tuple[str, int], Exception] = {}
        self.exhausted = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, writer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError):
            _, methods = await reader.readexactly(2)
            await reader.readexactly(methods)
            writer.write(_NO_AUTHENTICATION)
            if await reader.readexactly(4) != _CONNECT_BY_NAME:
                return
            (length,) = await reader.readexactly(1)
            name, port = struct.unpack(f"!{length}sH", await reader.readexactly(length + 2))
            host = name.decode(errors="replace")
            try:
                far_reader, far_writer = await self._connect(host, port)
            except (ForbiddenAddress, OSError) as error:
                self.failures[host, port] = error
                writer.write(_REFUSED)
                return
            writer.write(_GRANTED)
            try:
                await asyncio.gather(self._relay(reader, far_writer), self._relay(far_reader, writer))
            finally:
                far_writer.transport.abort()

    async def _connect(self, host: str, port: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        self._connections_left -= 1
        if self._connections_left < 0:
            self.exhausted.set()
        else:
            for address, far_port in await asyncio.to_thread(self._rules.destinations, host, port):
                with suppress(OSError):
                    return await asyncio.wait_for(asyncio.open_connection(address, far_port), _CONNECT_SECONDS)
        raise OSError(f"{host} accepted no connection")

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while chunk := await reader.read(2**16):
                self._bytes_left -= len(chunk)
                if self._bytes_left < 0:
                    self.exhausted.set()
                    break
                writer.write(chunk)
                await writer.drain()
        writer.close()
