"""Where the user's data lives."""

import os
from pathlib import Path

SHIPPED_MODEL = Path(__file__).parent / "model"
MEMBERSHIP_FILE = "federation.json"
"""Exists in the data folder while the user belongs to a federation."""


def data_folder() -> Path:
    """The data folder's path. Opening the database creates it."""
    if override := os.environ.get("FEDPS_HOME"):
        return Path(override).expanduser().absolute()
    import platformdirs  # The browser's launcher sets the override, so a host starts without it.

    return platformdirs.user_data_path("fedps", appauthor=False)
