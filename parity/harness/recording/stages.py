"""Where R's finished stages are kept, so that an interrupted run resumes."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from parity.harness.bridge.provision import cache_folder

STAGE_SECONDS = 5.0  # a quicker statement is run again


def stage_folder(installation: str, params: Mapping[str, str], data: Mapping[str, str]) -> Path:
    """The folder for runs on this R installation with these parameters and data hashes."""
    key = json.dumps([installation, params, data], sort_keys=True)
    folder = cache_folder() / "stages" / hashlib.sha256(key.encode()).hexdigest()[:24]
    folder.mkdir(parents=True, exist_ok=True)
    return folder
