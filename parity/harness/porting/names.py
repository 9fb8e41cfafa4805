"""Pair R's variables with Python's: `train.tokens`, `trainTokens` and `train_tokens` match."""

from collections import defaultdict
from collections.abc import Collection

from parity.harness.settings import Settings


def match_names(
    r: Collection[str], python: Collection[str], settings: Settings
) -> dict[str, list[str]]:
    """For each R name that has any, the Python names that may be meant.

    More than one entry means that the match is ambiguous; the entries are then all the names
    involved, on either side.
    """
    stated = {name: wanted for name in r if (wanted := settings.pairing(name).python)}
    matches = {name: [wanted] for name, wanted in stated.items() if wanted in python}
    r_groups = _grouped([name for name in r if name not in stated])
    python_groups = _grouped([name for name in python if name not in stated.values()])
    for key, names in r_groups.items():
        others = python_groups.get(key, [])
        if set(names) == set(others):  # such as X and x on both sides
            matches |= {name: [name] for name in names}
        elif len(names) == len(others) == 1:
            matches[names[0]] = others
        elif others:
            involved = [*(f"R's {n}" for n in names), *(f"Python's {n}" for n in others)]
            matches |= dict.fromkeys(names, involved)
    return matches


def spelling(name: str) -> str:
    return name.replace(".", "").replace("_", "").lower()


def _grouped(names: list[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[spelling(name)].append(name)
    return groups
