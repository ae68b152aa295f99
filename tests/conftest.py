import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

AGENT_VARIABLES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "MEM0_DIR", "FORMAL_AI_MEMORY_PATH", "MEMORY_FILE_PATH")


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also do the long fault and fuzz runs")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        items[:] = [item for item in items if not item.get_closest_marker("long")]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A scratch home folder, for the test and for every process that it starts."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("MNEMOSCOPE_", "XDG_")) or name in AGENT_VARIABLES:
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("MNEMOSCOPE_HOME", str(folder / "mnemoscope"))
    monkeypatch.setenv("MNEMOSCOPE_EMBEDDER", "none")
    return folder
