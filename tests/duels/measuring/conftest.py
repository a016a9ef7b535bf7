import json
from io import StringIO

import pytest
from django.core.management import call_command

from duels.measuring import calling
from tests.standins.models import ModelsStandIn


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setattr(calling, "FIRST_WAIT", 0.01)
    with ModelsStandIn() as stand_in:
        yield stand_in


@pytest.fixture
def measure(server):
    """Runs `bench` on short games, and gives its JSON. `measure.printed` outlasts a failure."""

    def run(*more, policies="model:first", game=("--moves", "12"), as_json=True):
        arguments = ["--seeds", "3", *game, *["--json"] * as_json]
        if policies:
            arguments += ["--policies", policies, *["--base-url", server.url] * (":" in policies)]
        run.printed = StringIO()
        call_command("bench", *arguments, *more, stdout=run.printed)
        return json.loads(run.printed.getvalue()) if as_json else run.printed.getvalue()

    return run
