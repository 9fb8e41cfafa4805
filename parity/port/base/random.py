"""R's random stream: ``set.seed``, ``runif``, ``rnorm`` and ``sample``."""

import secrets
from numbers import Real
from statistics import NormalDist
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from parity.port.base import mersenne
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags

_KIND_CODES = {"Rejection": 10403, "Rounding": 403}  # Mersenne-Twister with Inversion
_HASHING_ABOVE = 10**7


class RandomStream:
    """A stream of R's random numbers, as after ``set.seed(seed, sample.kind = sample_kind)``.

    With no seed it starts somewhere unpredictable, as R does.
    """

    def __init__(self, seed: int | None = None, sample_kind: str = "Rejection") -> None:
        self.sample_kind = sample_kind
        self.set_seed(seed, sample_kind)
        self.used = False  # whether it has been seeded again or drawn from

    def set_seed(self, seed: int | None, sample_kind: str | None = None) -> None:
        """Start again from `seed`. As in R, the sample kind stays until another is named."""
        if sample_kind is not None:
            sample_kind = "Rejection" if sample_kind == "default" else sample_kind
            require_choice("sample_kind", sample_kind, _KIND_CODES)
        if seed is not None and not (isinstance(seed, Real) and abs(seed) < 2**31):
            raise InputError(f"A seed must be an integer of at most 31 bits, not {seed!r}.")
        self.sample_kind = sample_kind or self.sample_kind
        self._seed = secrets.randbits(31) if seed is None else int(seed)
        self._state: np.ndarray | None = None  # made on first use, so importing compiles nothing
        self._hidden: np.ndarray | None = None
        self.used = True

    @property
    def fresh_seed(self) -> int | None:
        """The seed, as long as nothing has been drawn since it was set."""
        return self._seed if self._state is None else None

    def _visible(self) -> np.ndarray:
        if self._state is None:
            self._state = mersenne.seeded_state(self._seed)
        return self._state

    def state(self) -> np.ndarray:
        """The state for a `mersenne` kernel to draw from and advance."""
        self._hidden = None
        self.used = True
        return self._visible()

    def hidden_state(self) -> np.ndarray:
        """R's internal copy of the state, which ``predict.randomForest`` draws from.

        Advancing it leaves ``.Random.seed`` alone, and the next ordinary draw resets it.
        """
        if self._hidden is None:
            self._hidden = self._visible().copy()
        return self._hidden

    @property
    def random_seed(self) -> np.ndarray:
        """The 626 integers of R's ``.Random.seed``."""
        return np.insert(self._visible().view(np.int32), 0, _KIND_CODES[self.sample_kind])

    @random_seed.setter
    def random_seed(self, seed: np.ndarray) -> None:
        kinds = {code: kind for kind, code in _KIND_CODES.items()}
        if len(seed) != mersenne.KEY_WORDS + 2 or seed[0] not in kinds:
            raise UnsupportedError("Only RNGkind('Mersenne-Twister', 'Inversion') is supported.")
        if not 0 <= seed[1] <= mersenne.KEY_WORDS:
            raise InputError("This is not a state of R's random stream.")
        self.sample_kind = kinds[int(seed[0])]
        self._state = np.array(seed[1:], np.int32).view(np.uint32)
        self._hidden = None

    def uniforms(self, count: int) -> np.ndarray:
        return mersenne.uniforms(self.state(), count)

    def normals(self, count: int) -> np.ndarray:
        pairs = self.uniforms(2 * count)
        probabilities = (np.floor(2.0**27 * pairs[::2]) + pairs[1::2]) / 2.0**27
        # The standard library's quantile is AS 241, as R's is; SciPy's differs in the last bits.
        return np.fromiter(map(NormalDist().inv_cdf, probabilities.tolist()), float, count)

    def positions(self, n: int, size: int | None = None, replace: bool = False) -> np.ndarray:
        """``sample.int(n, size, replace) - 1``."""
        size = n if size is None else size
        if not 0 <= n <= 4.5e15 or size < 0 or (n == 0 and size > 0):
            raise InputError(f"Cannot take a sample of {size} from {n} items.")
        if size > n and not replace:
            raise InputError(f"Cannot take {size} of {n} items without replacement.")
        state, rounding = self.state(), self.sample_kind == "Rounding"
        if replace or size < 2:
            return mersenne.with_replacement(state, n, size, rounding)
        if n <= _HASHING_ABOVE or size > n / 2:
            return mersenne.without_replacement(state, n, size, rounding)
        picks: dict[int, None] = {}
        while missing := size - len(picks):
            picks |= dict.fromkeys(mersenne.with_replacement(state, n, missing, rounding).tolist())
        return np.fromiter(picks, np.int64, size)


RandomState: TypeAlias = RandomStream | int | None
_shared = RandomStream()


def get_stream(random_state: RandomState = None) -> RandomStream:
    """The stream that `random_state` stands for.

    None is the shared stream that `set_seed` sets; an integer is a fresh ``set.seed``, which
    like R's keeps the shared stream's sample kind; a stream is used as it is.
    """
    if random_state is None:
        return _shared
    if isinstance(random_state, RandomStream):
        return random_state
    return RandomStream(random_state, _shared.sample_kind)


def set_seed(
    seed: int | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
    *,
    random_state: RandomStream | None = None,
) -> None:
    """R's ``set.seed``. Scripts from before R 3.6 need ``sample_kind="Rounding"``."""
    require_choice("kind", kind, (None, "default", "Mersenne-Twister"))
    require_choice("normal_kind", normal_kind, (None, "default", "Inversion"))
    get_stream(random_state).set_seed(seed, sample_kind)


def _count(n: Any) -> int:
    if np.ndim(n) > 0:
        return len(n) if len(n) != 1 else _count(next(iter(n)))
    if not n >= 0:
        raise InputError(f"n must be a count, not {n!r}.")
    return int(n)


def _require_numbers(**values: Any) -> None:
    for name, value in values.items():
        if np.ndim(value) > 0 or not np.isfinite(value):
            raise UnsupportedError(f"{name} must be one finite number, not {value!r}.")


def runif(
    n: int, min: float = 0, max: float = 1, *, random_state: RandomState = None
) -> np.ndarray:
    """R's ``runif``."""
    _require_numbers(min=min, max=max)
    if max < min:
        raise InputError("max must not be less than min.")
    if min == max:  # R draws nothing
        return np.full(_count(n), float(min))
    return min + (max - min) * get_stream(random_state).uniforms(_count(n))


def rnorm(
    n: int, mean: float = 0, sd: float = 1, *, random_state: RandomState = None
) -> np.ndarray:
    """R's ``rnorm``."""
    _require_numbers(mean=mean, sd=sd)
    if sd < 0:
        raise InputError("sd must not be negative.")
    if sd == 0:  # R draws nothing
        return np.full(_count(n), float(mean))
    return mean + sd * get_stream(random_state).normals(_count(n))


@checks_flags
def sample_int(
    n: int,
    size: int | None = None,
    replace: bool = False,
    prob: None = None,
    *,
    random_state: RandomState = None,
) -> np.ndarray:
    """R's ``sample.int``, as positions: from 0 to ``n - 1``."""
    if prob is not None:
        raise UnsupportedError("prob is not supported: samples are unweighted.")
    if n != int(n):
        raise UnsupportedError(f"n must be a whole number, not {n!r}.")
    size = None if size is None else int(size)  # R truncates, as in size = 0.7 * n
    return get_stream(random_state).positions(int(n), size, replace)


@checks_flags
def sample(
    x: Any,
    size: int | None = None,
    replace: bool = False,
    prob: None = None,
    *,
    random_state: RandomState = None,
) -> Any:
    """R's ``sample``: items of `x`. A number `n` stands for the positions 0 to ``n - 1``."""
    if isinstance(x, Real) and not isinstance(x, bool) and x >= 1:  # type: ignore[operator]
        return sample_int(x, size, replace, prob, random_state=random_state)  # type: ignore[arg-type]
    items = x if isinstance(x, pd.Series | pd.Categorical) else np.atleast_1d(x)
    if items.ndim > 1:
        raise UnsupportedError("x must be a vector; to sample rows, use sample_int(len(x)).")
    return items.take(sample_int(len(items), size, replace, prob, random_state=random_state))
