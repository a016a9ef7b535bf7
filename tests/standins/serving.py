"""What the stand-ins share: a server on a port of this machine, run by a thread."""

import threading


class Served:
    """A context manager. Its server's handlers find it as `self.server.stand_in`."""

    def __init__(self, server):
        self._server = server
        server.stand_in = self
        self.url = f"http://127.0.0.1:{server.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
