"""The versions of what Python's side ran on."""

import platform
import sys
from importlib import metadata
from typing import Any

import icu
from threadpoolctl import threadpool_info

# By module, the distributions whose version can change a result.
_LIBRARIES = {
    "numpy": "numpy",
    "scipy": "scipy",
    "pandas": "pandas",
    "numba": "numba",
    "Stemmer": "PyStemmer",
    "sklearn": "scikit-learn",
    "nltk": "nltk",
}


def python_environment() -> dict[str, Any]:
    packages = {
        name: metadata.version(name) for module, name in _LIBRARIES.items() if module in sys.modules
    }
    if "xgboost" in sys.modules:  # it comes under more than one distribution's name
        packages["xgboost"] = sys.modules["xgboost"].__version__
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    return {
        "python": platform.python_version(),
        "platform": platform.platform(),
        "packages": packages,
        "icu": icu.ICU_VERSION,
        "blas": ", ".join(map(_describe, pools)),
    }


def _describe(pool: dict[str, Any]) -> str:
    detail = f"{pool.get('architecture')}, {pool['num_threads']} threads"
    return f"{pool['internal_api']} {pool['version']} ({detail})"
