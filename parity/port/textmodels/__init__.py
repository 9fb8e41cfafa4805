"""R's quanteda.textmodels: naive Bayes."""

from parity.port.textmodels.naive_bayes import TextmodelNb, textmodel_nb

__all__ = ["TextmodelNb", "textmodel_nb"]
