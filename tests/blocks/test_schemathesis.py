"""No request that the OpenAPI document suggests gets a 500 or an undescribed reply."""

import re
import subprocess
import sys

import httpx
import pytest

from tests.blocks.playing import Agent

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


@pytest.mark.full  # PostgreSQL refuses more than SQLite does.
def test_no_server_errors_in_the_whole_api(start_site, meadow, tmp_path):
    site = start_site(ARCADE_AGENT_CHECK="off", ARCADE_RATE_LIMITS="off")
    agent = Agent("fuzzer", site=site)
    document = f"{site.url}/api/v1/openapi.json"
    operations = sum(map(len, httpx.get(document).json()["paths"].values()))

    def fuzz(*selection):
        run = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run", document, *selection),
                *("--checks", CHECKS, "--mode", "all", "--max-examples", "20"),
                *("--phases", "examples,coverage,fuzzing", "--generation-deterministic"),
                *("--header", f"Authorization: {agent.headers['Authorization']}", "--no-color"),
                *("--suppress-health-check", "all"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stdout + run.stderr
        return int(re.search(r"Tested: (\d+)", run.stdout)[1])

    # Logging out revokes the token, so it comes last.
    logout = "/api/v1/logout"
    assert fuzz("--exclude-path", logout) + fuzz("--include-path", logout) == operations
    assert "Traceback" not in site.log()
