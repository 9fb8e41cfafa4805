"""The Python side of each script in r_scripts/, and how `parity run` sets each pair going."""

from dataclasses import dataclass, field
from pathlib import Path

_HERE = Path(__file__).parent
# Inside the package once it is installed; beside it in a checkout.
_R_SCRIPTS = next(filter(Path.is_dir, (folder / "r_scripts" for folder in _HERE.parents)))
BUNDLED_CORPUS = _HERE / "messages.csv"


@dataclass(frozen=True)
class Workflow:
    stem: str
    full: dict[str, str] = field(default_factory=dict)  # the parameters that --full sets
    full_warning: str = ""
    r_packages: tuple[str, ...] = ()

    @property
    def r_script(self) -> Path:
        return _R_SCRIPTS / f"{self.stem}.R"

    @property
    def port(self) -> Path:
        return _HERE / f"{self.stem}.py"

    @property
    def settings(self) -> Path:
        return _HERE / f"{self.stem}.toml"


WORKFLOWS = {
    "lsa": Workflow(
        "lsa",
        full={
            "features": "0",
            "vectors": "300",
            "folds": "10",
            "repeats": "3",
            "grid": "7",
            "trees": "500",
            "dense": "1",
            "workers": "2",
        },
        full_warning="On 5,500 messages, R needs about 10 GB of memory and three CPU-hours.",
    ),
}
