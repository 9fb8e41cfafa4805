"""The object behind the `r` fixture."""

from typing import Any

from parity.errors import RError
from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.to_r import Call
from parity.harness.recording.model import SUPPLIED_SEED
from parity.testing.oracle.question import Answer, Question, question, resumed, seeded
from parity.testing.oracle.run import Run
from parity.testing.oracle.values import Origin, natural


def ask(run: Run, asked: Question) -> tuple[Answer, RObject]:
    """R's answer, live or recorded, and R's own bytes for its value. Raises R's error."""
    __tracebackhide__ = True
    if run.mode == "replay":
        answer, whole = run.answers.find(asked), NULL
    else:
        answer, whole = run.live.ask(asked)
    if run.mode == "record":
        run.answers.keep(asked, answer)
    if answer.error is not None:
        raise RError(answer.error)
    return answer, whole


class R:
    """Calls R functions with Python values."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def call(self, function: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call `function`, such as "base::rev" or "function(x) x + 1", and convert its value.

        In a keyword, two underscores stand for a dot: ``na__rm=True``. What R returned earlier
        reaches it whole. Each test's random stream starts from ``set.seed(1)``.
        """
        __tracebackhide__ = True
        asker = self._run.asker
        stream = resumed(asker.stream) if asker and asker.stream else seeded(SUPPLIED_SEED)
        asked = question(function, args, kwargs, stream)
        answer, whole = ask(self._run, asked)
        if asker:
            asker.stream = answer.stream
        return natural(Origin(answer.value, asked.key, Call("base::unserialize", whole)))

    __call__ = call
