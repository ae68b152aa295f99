"""Where the product keeps its files."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """The folder for the default store, models, logs and window state."""
    if home := os.environ.get("MNEMOSCOPE_HOME"):
        return Path(home).expanduser()
    return platformdirs.user_data_path("mnemoscope", appauthor=False)


def default_store() -> Path:
    if store := os.environ.get("MNEMOSCOPE_STORE"):
        return Path(store).expanduser()
    return data_folder() / "memory.db"


def resource(name: str) -> Path:
    """A file shipped with the product."""
    # An editable install holds only a copy of resources/, so a checkout reads its own.
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "core" / "mnemoscope").is_dir():
        return checkout / "resources" / name
    from importlib import resources

    return Path(str(resources.files("mnemoscope_resources") / name))
