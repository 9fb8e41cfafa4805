"""Hypothesis strategies for text, corpora, labels and matrices. They are wide by default."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.port.base import factor

_FRAGMENTS = (
    *["the", "The", "I", "you", "running", "RUNS", "evening", "added", "free", "call", "NA", "if"],
    *["don't", "don’t", "l'été", "U.S.A.", "a.b", "a:b", "well-known", "a—b", "a_b", "__", "1-2"],
    *["1,000.50", "£5", "50%", "2nd", "½", "٣", "#tag", "#भारत", "@ann", "a@b.co", "www.a.co/b"],
    *[
        "http://a.example/x?y=1",
        "straße",
        "İΣΑΣ",
        "ι",
        "é",
        "e\u0301",
        "日本語です",
        "ภาษาไทย",
        "한국어",
    ],
    *[
        "שלום",
        "مرحبا",
        "😀",
        "👍🏻",
        "❤\ufe0f",
        "👩\u200d💻",
        "🇬🇧",
        "\u200d",
        "\u0301",
        "\ufeff",
        "\u00ad",
    ],
    *["\u00a0", "\u202f", "\u3000", "\t", "\r\n", "\n", "!", "...", "-", "'", '"', "“", "@", "#"],
)
_CLASS_NAMES = ("ham", "spam", "Ham", "B", "a", "c d", "_z", "10", "2", "é", "日本")


def seeds() -> st.SearchStrategy[int]:
    """Whatever ``set.seed`` takes."""
    return st.integers(-(2**31) + 1, 2**31 - 1)


def documents(max_size: int = 12) -> st.SearchStrategy[str]:
    """Texts in any script, empty ones too, of up to `max_size` awkward or arbitrary pieces.

    They hold no NUL, which R cannot store, and neither of the two private-use characters that
    quanteda uses as markers of its own.
    """
    characters = st.characters(codec="utf-8", exclude_characters="\0\ue001\ue002")
    pieces = st.sampled_from(_FRAGMENTS) | st.text(characters, max_size=4)
    spaced = st.builds(str.__add__, pieces, st.sampled_from([" ", " ", ""]))
    return st.lists(spaced, max_size=max_size).map("".join)


def corpora(min_size: int = 1, max_size: int = 8) -> st.SearchStrategy[list[str]]:
    """Lists of `documents`."""
    return st.lists(documents(), min_size=min_size, max_size=max_size)


@st.composite
def labels(
    draw: st.DrawFn, size: int | None = None, min_classes: int = 2, max_classes: int = 5
) -> pd.Categorical:
    """Factors of uneven classes that all occur, with names whose order depends on collation."""
    size = draw(st.integers(min_classes, 60)) if size is None else size
    most = min(max_classes, size)
    names = draw(
        st.lists(
            st.sampled_from(_CLASS_NAMES),
            min_size=min(min_classes, most),
            max_size=most,
            unique=True,
        )
    )
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    others = generator.choice(names, size - len(names), p=generator.dirichlet([2] * len(names)))
    return factor(generator.permutation([*names, *others]).tolist())


@st.composite
def matrices(draw: st.DrawFn, rows: int | None = None, columns: int | None = None) -> np.ndarray:
    """Matrices of finite numbers: counts, tied values or reals, from full to nearly all zero."""
    shape = (
        draw(st.integers(1, 60)) if rows is None else rows,
        draw(st.integers(1, 12)) if columns is None else columns,
    )
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = {
        "counts": generator.geometric(0.6, shape).astype(float),
        "ties": generator.integers(-3, 4, shape) / 3,
        "reals": generator.normal(size=shape),
    }[draw(st.sampled_from(["counts", "ties", "reals"]))]
    return np.where(generator.random(shape) < draw(st.sampled_from([1, 0.5, 0.15])), values, 0.0)
