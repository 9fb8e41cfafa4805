"""The Python side of each script in r_scripts/, and how `parity run` sets each pair going."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from parity.errors import InputError, missing_extra
from parity.workflows.params import with_arguments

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
    extra: str = ""  # the extra of this package that the port needs
    modules: tuple[str, ...] = ()  # what that extra installs
    smallest_class: int = 0
    fewest_words: int = 0  # distinct ones, in all the texts
    reserved_label: str | None = None

    def require_extra(self) -> None:
        """Name what the port would fail to import, before R spends any time."""
        if missing := [module for module in self.modules if find_spec(module) is None]:
            raise missing_extra("This workflow", " and ".join(missing), str(self.extra))

    def require_params(self, arguments: Sequence[str]) -> None:
        """Refuse parameters that the port's call to `read_params` would, and `data`."""
        calls = (
            node
            for node in ast.walk(ast.parse(self.port.read_bytes()))
            if isinstance(node, ast.Call)
        )
        call = next(call for call in calls if ast.unparse(call.func) == "read_params")
        defaults = {str(k.arg): ast.literal_eval(k.value) for k in call.keywords}
        del defaults["data"]  # the report would name one file, and the scripts read another
        with_arguments(defaults, arguments)

    def require_usable(self, labels: Sequence[str], texts: Sequence[str]) -> None:
        """Refuse data that this workflow cannot learn from."""
        sizes = Counter(labels)
        rarest, size = sizes.most_common()[-1]
        if size < self.smallest_class:
            raise InputError(
                f"This workflow needs {self.smallest_class} rows of each class, and {rarest!r} "
                f"has {size}; add rows, or remove the smallest classes."
            )
        if self.reserved_label in sizes:
            raise InputError(
                f"This workflow calls a tie {self.reserved_label!r}; rename that class."
            )
        words: set[str] = set()
        for text in texts:
            words.update(re.findall(r"[^\W_]+", text.lower()))
            if len(words) >= self.fewest_words:
                return
        raise InputError(
            f"This workflow needs {self.fewest_words} different words, and the texts hold "
            f"{len(words)}; choose another column with --text."
        )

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
    "naive-bayes": Workflow("naive_bayes", fewest_words=2, reserved_label="not classified"),
    "model-zoo": Workflow(
        "model_zoo",
        full={"grids": "whole", "tree_features": "5000", "trees": "80"},
        full_warning="On 5,500 messages, allow about half a CPU-hour.",
        r_packages=("naivebayes=1.0.0", "xgboost=3.2.0"),
        extra="zoo",
        modules=("xgboost",),
        smallest_class=5,  # one to hold out, and two in the training rows of every fold
        fewest_words=2,
    ),
}
