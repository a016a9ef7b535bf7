"""Finds a Chromium for the browser tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
DISABLED_FEATURES = [
    # Each new window would draw its address bar in a renderer of its own: a second of CPU.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "PreloadTopChromeWebUI"),
    *("InitialWebUI", "WebUIReloadButton"),
    # Playwright's own, since this list replaces its.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "ThirdPartyStoragePartitioning"),
    *("SuppressFullscreenFromUnfocusedView", "AvoidCorsURLLoaderRestartOnRedirect"),
    *("LensOverlay", "MediaRouter", "OptimizationHints", "NetworkTimeServiceQuerying"),
    *("AimEnabled", "PreconnectToSearch"),
]


def find(playwright):
    if Path(playwright.chromium.executable_path).exists():
        return playwright.chromium.executable_path
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright, *more_flags, is_whole=False):
    """The headless shell is much the cheaper, but cannot block third-party cookies."""
    shell = None if is_whole else shutil.which("chromium-headless-shell")
    flags = [*QUIET_FLAGS, *more_flags, "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
    flags.append(f"--disable-features={','.join(DISABLED_FEATURES)}")
    return playwright.chromium.launch(
        executable_path=shell or find(playwright),
        args=flags,
        ignore_default_args=["--disable-back-forward-cache"],
    )


def install():
    download = [sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"]
    if subprocess.run(download).returncode == 0:
        return
    if not shutil.which("apt-get"):
        sys.exit("The tests need Chromium. Install it with your system's package manager.")
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "-y", "chromium"], check=True)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        found = find(playwright)
    if not found:
        install()
