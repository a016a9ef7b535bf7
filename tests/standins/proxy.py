"""A reverse proxy that can be set up wrongly. It edits a request's head, and then pipes bytes."""

import select
import socket
import socketserver
from contextlib import suppress

from tests.standins.serving import Served


class ProxyStandIn(Served):
    """It appends `hops` to X-Forwarded-For, adds `headers`, and leaves out those in `drops`."""

    def __init__(self):
        self.upstream_port = None
        self.reset()
        super().__init__(socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler))
        self._server.daemon_threads = True

    def reset(self):
        self.hops, self.headers, self.drops = ["198.51.100.7"], {}, set()


class _Handler(socketserver.StreamRequestHandler):
    rbufsize = 0  # So that the body stays in the socket.

    def handle(self):
        proxy = self.server.stand_in
        request_line, *lines = iter(lambda: self.rfile.readline().decode().strip(), "")
        sent = dict(line.split(": ", 1) for line in lines)
        headers = {name: value for name, value in sent.items() if name not in proxy.drops}
        hops = filter(None, [headers.get("X-Forwarded-For"), *proxy.hops])
        headers |= {"X-Forwarded-For": ", ".join(hops), **proxy.headers}
        head = [request_line, *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        try:
            site = socket.create_connection(("127.0.0.1", proxy.upstream_port))
        except ConnectionRefusedError:
            self.wfile.write(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")
            return
        with site, suppress(OSError):
            site.sendall("\r\n".join(head).encode())
            other = {site: self.connection, self.connection: site}
            while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                other[source].sendall(data)
