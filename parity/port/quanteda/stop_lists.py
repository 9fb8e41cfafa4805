"""Stop words, as R's stopwords package ships them: see NOTICE."""

import tomllib
from functools import cache
from importlib.resources import files

from parity.port.errors import InputError, require_choice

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


def stopwords(language: str = "en", source: str | None = None) -> list[str]:
    """Stop words from source "snowball", the default, in 15 languages, or "smart" in English.

    `language` is a code such as "de", a name such as "german", or "SMART" alone for that source.
    Apostrophes are ASCII ones.
    """
    name = str(language).lower()
    if name == "smart":
        if source is not None:
            raise InputError(f"{language!r} is no language; use stopwords(source='smart').")
        language, source = "en", "smart"
    source = "snowball" if source is None else source
    require_choice("source", source, _lists())
    code = NAMES.get(name, language)
    require_choice("language", code, _lists()[source])
    return _lists()[source][code].split()


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "stop_words.toml").read_text("utf-8"))
