"""R's objects against their natural forms in NumPy, SciPy, pandas and scikit-learn.

scikit-learn is never imported: its fitted estimators are known by their public attributes.
"""

from collections.abc import Callable
from typing import Any

from parity.errors import UnsupportedError
from parity.harness.bridge.robject import RObject
from parity.harness.compare.foreign import caret, svd, text, trees
from parity.harness.compare.foreign.reading import Reading
from parity.harness.compare.view import View

# By the kind of R's object: its reader, which gives None for a form it does not know, and the
# forms that it does know.
_READERS: dict[str, tuple[Callable[[View, RObject, Any], Reading | None], str]] = {
    "corpus": (text.read_corpus, "its texts"),
    "tokens": (text.read_tokens, "a list or dict of lists of str"),
    "dfm": (text.read_dfm, "a SciPy matrix, an array or a DataFrame"),
    "svd": (svd.read_svd, "(u, s, vt), a dict of those or a fitted TruncatedSVD"),
    "tree": (trees.read_tree, "a fitted DecisionTreeClassifier"),
    "forest": (trees.read_forest, "a fitted RandomForestClassifier"),
    "confusion": (caret.read_confusion, "a table of counts"),
    "importance": (caret.read_importance, "a Series or DataFrame"),
    "train": (caret.read_train, "a DataFrame of results or a GridSearchCV scored by accuracy"),
}


def read(view: View, r: RObject, python: Any) -> Reading:
    """Raises UnsupportedError for a form that cannot be read."""
    reader, forms = _READERS.get(view.kind, (None, ""))
    problem = f"R's {view.kind} cannot be compared with this {type(python).__name__}"
    problem += f"; give the port's {view.python_type.__name__}{forms and ', or '}{forms}"
    try:
        reading = reader(view, r, python) if reader else None
    except UnsupportedError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:  # a look-alike
        raise UnsupportedError(problem) from error
    if reading is None:
        raise UnsupportedError(problem)
    return reading
