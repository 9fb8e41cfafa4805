"""Snowball's stemmers, in the languages that R's SnowballC has."""

from collections.abc import Sequence

import Stemmer

from parity.port.errors import InputError, UnsupportedError
from parity.port.quanteda.unicode import unmarked

CODES = {
    "arabic": "ar ara",
    "basque": "eu eus baq",
    "catalan": "ca cat",
    "danish": "da dan",
    "dutch": "nl dut nld",
    "english": "en eng",
    "finnish": "fi fin",
    "french": "fr fre fra",
    "german": "de ger deu",
    "greek": "el gre ell",
    "hindi": "hi hin",
    "hungarian": "hu hun",
    "indonesian": "id ind",
    "irish": "ga gle",
    "italian": "it ita",
    "lithuanian": "lt lit",
    "nepali": "ne nep",
    "norwegian": "no nor",
    "porter": "",
    "portuguese": "pt por",
    "romanian": "ro rum ron",
    "russian": "ru rus",
    "spanish": "es esl spa",
    "swedish": "sv swe",
    "tamil": "ta tam",
    "turkish": "tr tur",
}
"""Each stemmer's name, and the ISO 639 codes that stand for it."""

LANGUAGES = {alias: name for name, codes in CODES.items() for alias in (name, *codes.split())}


def stem_types(strings: Sequence[str], language: str, concatenator: str | None = None) -> list[str]:
    """Stem each string as it stands or, for n-grams, each part between concatenators."""
    if not isinstance(language, str) or language not in LANGUAGES:
        raise InputError(f"language={language!r} has no stemmer; use one of {', '.join(CODES)}.")
    stem = Stemmer.Stemmer(LANGUAGES[language], 0).stemWords  # no cache: every word comes once
    if concatenator is None:
        return stem(strings)
    if not concatenator:
        raise UnsupportedError("N-grams with concatenator='' cannot be stemmed; stem them first.")
    parts = [string.split(concatenator) for string in unmarked(strings)]
    words = list({word for ngram in parts for word in ngram})
    stem_of = dict(zip(words, unmarked(stem(words)), strict=True)).__getitem__
    return [concatenator.join(map(stem_of, ngram)) for ngram in parts]
