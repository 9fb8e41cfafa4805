"""The steps from texts to tokens. Each is one of quanteda's functions, with its arguments."""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from parity.models.parts import Names, Part
from parity.port.quanteda import (
    Tokens,
    tokens,
    tokens_ngrams,
    tokens_remove,
    tokens_select,
    tokens_tolower,
    tokens_wordstem,
)
from parity.port.quanteda.spans import OPEN

Sizes = Annotated[list[Annotated[int, Field(ge=1, le=10)]], Field(min_length=1, max_length=10)]
Skips = Annotated[list[Annotated[int, Field(ge=0, le=10)]], Field(min_length=1, max_length=11)]
Length = Annotated[int, Field(ge=0, lt=2**31)]
Glue = Annotated[str, Field(min_length=1, max_length=10)]


@dataclass(frozen=True, kw_only=True)
class Split(Part):
    """``tokens``."""

    what: Literal["word", "word3", "character", "fastestword", "fasterword"] = "word"
    remove_punct: bool = False
    remove_symbols: bool = False
    remove_numbers: bool = False
    remove_url: bool = False
    remove_separators: bool = True
    split_hyphens: bool = False
    split_tags: bool = False
    padding: bool = False

    def apply(self, texts: list[str]) -> Tokens:
        words = tokens(texts, **asdict(self))
        # tokens() leaves this marker behind or not according to the other documents.
        return tokens_remove(words, OPEN, "fixed") if OPEN in words.types else words


@dataclass(frozen=True, kw_only=True)
class Lower(Part):
    """``tokens_tolower``."""

    step: Literal["lower"] = "lower"
    keep_acronyms: bool = False

    def apply(self, words: Tokens) -> Tokens:
        return tokens_tolower(words, self.keep_acronyms)


@dataclass(frozen=True, kw_only=True)
class Select(Part):
    """``tokens_select``."""

    step: Literal["select"] = "select"
    pattern: Names | None = None
    selection: Literal["keep", "remove"] = "keep"
    valuetype: Literal["glob", "fixed", "regex"] = "glob"
    case_insensitive: bool = True
    padding: bool = False
    min_nchar: Length | None = None
    max_nchar: Length | None = None

    def apply(self, words: Tokens) -> Tokens:
        arguments = {name: value for name, value in vars(self).items() if name != "step"}
        return tokens_select(words, **arguments)


@dataclass(frozen=True, kw_only=True)
class Stem(Part):
    """``tokens_wordstem``."""

    step: Literal["stem"] = "stem"
    language: str = "english"

    def apply(self, words: Tokens) -> Tokens:
        return tokens_wordstem(words, self.language)


@dataclass(frozen=True, kw_only=True)
class Ngrams(Part):
    """``tokens_ngrams``."""

    step: Literal["ngrams"] = "ngrams"
    n: Sizes = field(default_factory=lambda: [2])
    skip: Skips = field(default_factory=lambda: [0])
    concatenator: Glue = "_"

    def apply(self, words: Tokens) -> Tokens:
        return tokens_ngrams(words, self.n, self.skip, self.concatenator)


Step = Annotated[Lower | Select | Stem | Ngrams, Field(discriminator="step")]
