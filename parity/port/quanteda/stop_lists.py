"""Stop words, as R's stopwords package ships them: see NOTICE."""

import tomllib
from functools import cache
from importlib.resources import files

from parity.port.errors import require_choice

NAMES = {
    "danish": "da",
    "dutch": "nl",
    "english": "en",
    "finnish": "fi",
    "french": "fr",
    "german": "de",
    "hungarian": "hu",
    "italian": "it",
    "norwegian": "no",
    "portuguese": "pt",
    "romanian": "ro",
    "russian": "ru",
    "spanish": "es",
    "swedish": "sv",
}
"""The names that stand for a language's code. R finds its Irish list only as "ir"."""


def stopwords(language: str = "en", source: str = "snowball") -> list[str]:
    """Snowball's stop words in one of 15 languages, or the English list of source "smart".

    `language` is a code such as "de", a name such as "german", or "SMART" for that source.
    Apostrophes are ASCII ones.
    """
    require_choice("source", source, _lists())
    name = str(language).lower()
    if name == "smart" and source == "snowball":
        language, source = "en", "smart"
    code = NAMES.get(name, language)
    require_choice("language", code, _lists()[source])
    return _lists()[source][code].split()


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "stop_words.toml").read_text("utf-8"))
