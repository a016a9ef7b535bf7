"""A stand-in for Discord's client and its proxy, at their real origins, over TLS.

Chromium is told that both names are this server, and that no other name exists.
"""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PROXY = "42.discordsays.com"
# As Discord's docs describe it: the proxy's own origin, and little else. The site's applies too.
POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval' blob:; style-src 'self' 'unsafe-inline'; "
    f"img-src 'self' blob: data:; connect-src https://{PROXY}/ wss://{PROXY}/"
)
CLIENT = Path(__file__).with_name("discord_client.html")


class FrameStandIn:
    """`seen` has the head of each request that it has passed to the site."""

    def __init__(self, folder):
        self.upstream_port, self.seen = None, []
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler)
        self._server.daemon_threads = True
        self._server.stand_in, self._server.tls = self, _self_signed(folder / "tls.pem")
        here = f"127.0.0.1:{self._server.server_address[1]}"
        rules = [f"MAP {name} {here}" for name in ("discord.com", "elsewhere.test", PROXY)]
        self.flags = [
            f"--host-resolver-rules={', '.join(rules)}, MAP * ~NOTFOUND",
            "--no-proxy-server",
            "--ignore-certificate-errors",
            "--test-third-party-cookie-phaseout",
        ]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def address(self, launch, host="discord.com", **query):
        """Of a client that has the Activity open, for one of `DiscordStandIn.launch`'s."""
        return f"https://{host}/channels?{urlencode(launch | query)}"


def _self_signed(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "A stand-in")])
    terms = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
        + terms.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def _read_head(source):
    """And no further."""
    with source.makefile("rb", buffering=0) as lines:
        return list(iter(lambda: lines.readline().decode().strip(), ""))


def _send_head(target, lines):
    target.sendall("\r\n".join([*lines, "", ""]).encode())


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), self.server.tls.wrap_socket(self.request, True) as browser:
            if f"Host: {PROXY}" in (head := _read_head(browser)):
                self.carry(browser, head)
            elif head:
                page = CLIENT.read_bytes()
                facts = ["Content-Type: text/html", f"Content-Length: {len(page)}"]
                _send_head(browser, ["HTTP/1.1 200 OK", "Connection: close", *facts])
                browser.sendall(page)

    def carry(self, browser, head):
        frame = self.server.stand_in
        frame.seen.append(head)
        once = [] if "Upgrade: websocket" in head else ["Connection: close"]
        dropped = ("Host:", *(["Connection:"] if once else []))
        kept = [line for line in head if not line.startswith(dropped)]
        with socket.create_connection(("127.0.0.1", frame.upstream_port)) as site:
            _send_head(site, [*kept, f"Host: 127.0.0.1:{frame.upstream_port}", *once])
            is_answered = False
            while True:
                ready = (
                    [browser] if browser.pending() else select.select([browser, site], [], [])[0]
                )
                if ready[0] is site and not is_answered:
                    _send_head(browser, [*_read_head(site), f"Content-Security-Policy: {POLICY}"])
                    is_answered = True
                elif data := ready[0].recv(65536):
                    (site if ready[0] is browser else browser).sendall(data)
                else:
                    return
