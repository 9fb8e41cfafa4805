"""The pairings, tolerances and waivers under ``[tool.parity]`` in pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from parity.errors import InputError
from parity.harness.compare.rules import RULES, Rule

Reason = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Bound = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Pairing(_Table):
    python: str | None = None
    positions: bool = False


class Tolerance(_Table):
    """One of the named rules, or the user's own with its reason."""

    rule: str | None = None
    absolute: Bound = 0
    relative: Bound = 0
    reason: Reason | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> "Tolerance":
        if self.rule is None and (self.reason is None or not (self.absolute or self.relative)):
            raise ValueError("give a reason, and an absolute or relative bound")
        if self.rule is not None and (self.rule not in RULES or len(self.model_fields_set) > 1):
            raise ValueError(f"rule stands alone, and is one of {', '.join(RULES)}")
        return self


class Waiver(_Table):
    reason: Reason
    bound: Bound | None = None  # the largest gap between numbers, or how many labels may differ
    missing: bool = False  # accept only that it was not compared, and never a difference


def _pairing(value: Any) -> Any:
    return {"python": value} if isinstance(value, str) else value


class Settings(_Table):
    """Each table's keys are the names of R's variables."""

    pairs: dict[str, Annotated[Pairing, BeforeValidator(_pairing)]] = {}
    tolerances: dict[str, Tolerance] = {}
    waivers: dict[str, Waiver] = {}
    unlike: dict[str, Reason] = {}  # results of different algorithms, shown as information

    def pairing(self, name: str) -> Pairing:
        return self.pairs.get(name, Pairing())

    def rule(self, name: str) -> Rule | None:
        tolerance = self.tolerances.get(name)
        if tolerance is None or tolerance.rule:
            return tolerance and RULES[str(tolerance.rule)]  # type: ignore[return-value]
        return Rule(
            f"your tolerance for {name}",
            str(tolerance.reason),
            tolerance.absolute,
            tolerance.relative,
        )


def find_settings(*scripts: Path) -> Settings:
    """The settings in the nearest pyproject.toml above one of the scripts that has any."""
    for script in scripts:
        files = (folder / "pyproject.toml" for folder in script.resolve().parents)
        file = next(filter(Path.is_file, files), None)
        if file and (settings := read_settings(file)):
            return settings
    return Settings()


def read_settings(file: Path) -> Settings | None:
    try:
        table = tomllib.loads(file.read_text("utf-8-sig")).get("tool", {}).get("parity")
        return None if table is None else Settings.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, ("tool.parity", *first["loc"])))
        hint = " (quote a name that holds a dot)" if len(first["loc"]) > 2 else ""
        raise InputError(
            f"{file}: {place}: {first['msg'].removeprefix('Value error, ')}{hint}."
        ) from None
    except ValueError as error:
        raise InputError(f"{file} cannot be read: {error}") from None
