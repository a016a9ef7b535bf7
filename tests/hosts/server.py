"""A newly rented Debian server: a container with systemd, which shares this machine's network."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pexpect
import psutil

from tests.site import ROOT, wait_for

IMAGES = Path("/var/tmp/tile-arcade-images")  # Kept between runs.
AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"
REPOSITORY = "/srv/tile-arcade.git"
SUDO_PASSWORD = "the host's own"


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def image_of(debian):
    if not (image := IMAGES / debian).exists():
        shutil.rmtree(draft := image.with_suffix(".draft"), ignore_errors=True)
        IMAGES.mkdir(exist_ok=True)
        included = "--include=systemd,systemd-sysv,dbus,ca-certificates"
        run("debootstrap", "--variant=minbase", included, debian, draft)
        draft.rename(image)
    return image


class Server:
    """`user` is root, who then has no sudo, or someone who needs it."""

    def __init__(self, folder, debian, user):
        self.root, self.user, self.folder = folder, user, "~"
        self.home = "/root" if user == "root" else f"/home/{user}"
        run("cp", "--archive", image_of(debian), folder)

    def __enter__(self):
        self.boot()
        return self

    def __exit__(self, failure, *details):
        if failure:
            print(self.as_root("journalctl --no-pager --lines 60 -u tile-arcade"))
        self.shut_down()
        shutil.rmtree(self.root)

    def boot(self):
        options = (
            "--boot --quiet --register=no --keep-unit --console=passive --resolv-conf=copy-host"
        )
        self.nspawn = psutil.Popen(
            ["systemd-nspawn", "--directory", self.root, *options.split()],
            stdout=subprocess.DEVNULL,
        )
        [init] = wait_for(lambda: [p for p in self.nspawn.children() if p.name() == "systemd"])
        self.enter = ["nsenter", "--target", str(init.pid), "--all"]
        is_up = [*self.enter, "systemctl", "is-active", "--quiet", "multi-user.target"]
        wait_for(lambda: not subprocess.run(is_up, capture_output=True).returncode, what="the boot")

    def shut_down(self):
        self.nspawn.send_signal(signal.SIGTERM)  # Which it passes on as an orderly shutdown.
        self.nspawn.wait(120)

    def reboot(self):
        self.shut_down()
        self.boot()

    def hand_over(self):
        """As its provider would. It also trusts what this machine does, such as a package proxy."""
        shutil.copytree(
            extra := "/usr/local/share/ca-certificates", self.path(extra), dirs_exist_ok=True
        )
        trust = f"export PIP_CERT={AUTHORITIES} NODE_EXTRA_CA_CERTS={AUTHORITIES}\n"
        self.path("/etc/profile.d/trust.sh").write_text(trust)
        self.path("/etc/hosts").write_text("127.0.0.1 localhost rented\n")
        self.as_root("update-ca-certificates && hostname rented && echo rented >/etc/hostname")
        if self.user != "root":
            self.as_root("apt-get update && apt-get install --yes sudo")
            self.as_root(f"useradd --create-home --groups sudo --shell /bin/bash {self.user}")
            self.as_root(f'echo "{self.user}:{SUDO_PASSWORD}" | chpasswd')

    def publish(self, commit):
        """Make that the newest commit of the repository that the host clones."""
        repository = self.path(REPOSITORY)
        shutil.rmtree(repository, ignore_errors=True)
        run("git", "init", "--bare", "--initial-branch=main", repository)
        run("git", "push", repository, f"{commit}:refs/heads/main", cwd=ROOT)
        self.as_root(f"chown -R {self.user}: {REPOSITORY}")

    def path(self, inside):
        return self.root / inside.replace("~", self.home).lstrip("/")

    def as_root(self, command):
        """For the test's own ends, and not as the host."""
        return run(*self.enter, "sh", "-c", command, env={"PATH": "/usr/sbin:/usr/bin"}).strip()

    @staticmethod
    def commands(page, heading, block=0):
        section = (ROOT / page).read_text().partition(f"## {heading}\n")[2]
        lines = re.findall(r"```sh\n(.*?)\s*```", section, re.S)[block].splitlines()
        return [line.strip() for line in lines]

    def follow(self, *where, replies=None):
        for command in self.commands("docs/hosting.md", *where):
            self.type(command, replies)

    def type(self, command, replies=None, fails=False):
        """At the host's terminal. `replies` has what to type, or to call, at each pattern."""
        if command.startswith("cd "):
            self.folder += f"/{command.removeprefix('cd ')}"
            return ""
        command = command.removeprefix("sudo ") if self.user == "root" else command
        print(f"\n{self.user}$ {command}")
        replies = {r"\[sudo\] password for \w+: ": SUDO_PASSWORD, **(replies or {})}
        login = ["runuser", "--pty", "--login", self.user, "-c", f"cd {self.folder} && {command}"]
        env = {"PATH": os.environ["PATH"], "TERM": "dumb"}
        terminal = pexpect.spawn("nsenter", [*self.enter[1:], *login], env=env, encoding="utf-8")
        terminal.logfile_read, self.shown = sys.stdout, ""
        while seen := terminal.expect([pexpect.EOF, *replies], timeout=900):
            self.shown += terminal.before + terminal.after
            reply = [*replies.values()][seen - 1]
            if (line := reply() if callable(reply) else reply) is not None:
                terminal.sendline(line)
        self.shown += terminal.before
        terminal.close()
        assert bool(terminal.exitstatus) == fails, command
        assert "Traceback" not in self.shown
        return self.shown
