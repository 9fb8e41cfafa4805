"""The names and sizes of a dfm, and the number of documents."""

from parity.port.quanteda.arguments import require_kind
from parity.port.quanteda.containers import Dfm
from parity.port.quanteda.documents import Documents, require_documents


def featnames(x: Dfm) -> list[str]:
    """The names of the columns."""
    require_kind(x, Dfm)
    return list(x.features)


def nfeat(x: Dfm) -> int:
    """The number of columns."""
    return len(featnames(x))


def ndoc(x: Documents) -> int:
    """The number of documents."""
    require_documents(x)
    return len(x.documents)
