"""The names and sizes of tokens and document-feature matrices."""

from parity.port.quanteda.arguments import require_kind
from parity.port.quanteda.containers import Dfm, Tokens


def featnames(x: Dfm) -> list[str]:
    """The names of the columns."""
    require_kind(x, Dfm)
    return list(x.features)


def nfeat(x: Dfm) -> int:
    """The number of columns."""
    return len(featnames(x))


def ndoc(x: Dfm | Tokens) -> int:
    """The number of documents."""
    if not isinstance(x, Tokens):
        require_kind(x, Dfm)
    return len(x.documents)
