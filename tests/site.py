"""A real site for tests and benchmarks: `serve`, and with Redis a worker and beat, as processes."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).resolve().parent.parent
EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": "", "ARCADE_AGENT_CHECK": "off"}
COMMANDS = {"worker": ["worker"], "beat": ["worker", "beat"]}

_reservations = []


def free_port():
    """It stays bound, though not listening, so that Linux gives it to nobody else, even while its
    server restarts. It refuses connections, and a server that sets SO_REUSEADDR can take it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    _reservations.append(holder)
    return holder.getsockname()[1]


def wait_for(condition, seconds=60, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return result


class Site:
    def __init__(self, data_dir, under=(), **env):
        self.under = under  # A command that runs each process, as `taskset` would.
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.socket_url = f"ws://127.0.0.1:{self.port}"
        self.data_dir = Path(data_dir)
        self.log_path = self.data_dir / f"site-{self.port}.log"
        self.env = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "arcade.settings",
            "ARCADE_DATA_DIR": str(data_dir),
            "ARCADE_ORIGIN": self.url,
            "PYTHONUNBUFFERED": "1",
            "PYTHONPATH": str(ROOT),  # A library ships a `tests` package of its own.
            **{name: str(value) for name, value in env.items()},
        }
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every start would compile the project.
        self.is_full = bool(self.env.get("REDIS_URL"))
        self.processes = {}
        self.may_raise = False  # Only for those who take the database, Redis or the disk away.

    def __enter__(self):
        try:
            for role in ["web", "worker", "beat"] if self.is_full else ["web"]:
                self.start(role)
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, failure, *details):
        self.stop()
        # The server and the workers survive an exception, so nothing else would notice it.
        assert failure or self.may_raise or "Traceback" not in self.log(), self.log()

    def stop_clock(self, timestamp):
        """Before the site starts. Its time then moves only by `pass_time`."""
        self.clock = self.data_dir / "clock"
        self.clock.touch()
        os.utime(self.clock, (timestamp, timestamp))
        self.env["DJANGO_SETTINGS_MODULE"] = "tests.stopped_clock.settings"

    def pass_time(self, seconds):
        os.utime(self.clock, (self.clock.stat().st_mtime + seconds,) * 2)

    def stop(self):
        for role in list(self.processes):
            self.kill(role)

    def start(self, role):
        arguments = COMMANDS.get(role, ["serve", "--port", str(self.port)])
        with self.log_path.open("a") as log:
            self.processes[role] = subprocess.Popen(
                [*self.under, *self.command(*arguments)],
                env=self.env,
                cwd=self.data_dir,
                stdout=log,
                stderr=log,
            )
        if role == "web":
            wait_for(self.is_serving, 120, "the site to start")

    def kill(self, role):
        """As `kill -9` does."""
        process = self.processes.pop(role)
        process.kill()
        process.wait()

    def command(self, *arguments):
        return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]

    def run(self, *arguments, **options):
        """Run a `tile-arcade` command with this site's settings."""
        return subprocess.run(
            self.command(*arguments),
            env=self.env,
            cwd=self.data_dir,
            capture_output=True,
            text=True,
            timeout=240,
            **options,
        )

    def every_process(self):
        parents = [psutil.Process(each.pid) for each in self.processes.values()]
        return [each for parent in parents for each in (parent, *parent.children(recursive=True))]

    def memory(self):
        """The most that the web process has held so far, in MB."""
        status = Path(f"/proc/{self.processes['web'].pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    def is_serving(self):
        assert self.processes["web"].poll() is None, self.log()
        try:
            # Making an HTTP client for each try would take a core from the boot.
            socket.create_connection(("127.0.0.1", self.port)).close()
            return httpx.get(f"{self.url}/static/arcade/site.css").is_success
        except (OSError, httpx.TransportError):
            return False

    def log(self):
        return self.log_path.read_text()
