"""Each R function paired with its port. Each module here lists its own in ``TWINS``."""

from functools import cache

from parity.harness.bridge.trace import TracedCall
from parity.harness.registry import collect
from parity.harness.twins.twin import Twin

# An audit lists every call to these that has no twin.
PORTED_PACKAGES = (
    *("caret", "e1071", "glmnet", "irlba", "quanteda", "quanteda.textmodels"),
    *("quanteda.textstats", "randomForest", "rpart"),
)


@cache
def all_twins() -> tuple[Twin, ...]:
    return collect(__name__, "TWINS")


def twin_of(call: TracedCall) -> Twin | None:
    twins = {twin.on: twin for twin in all_twins() if twin.r == call.name}
    return next((twins[on] for on in (*call.classes, None) if on in twins), None)
