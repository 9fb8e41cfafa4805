"""spam.R on parity's port. Every result is R's."""

import numpy as np
import pandas as pd

from parity.port.base import factor, make_names, read_csv, set_seed
from parity.port.caret import confusion_matrix, create_data_partition
from parity.port.quanteda import (
    dfm,
    dfm_tfidf,
    dfm_trim,
    stopwords,
    tokens,
    tokens_remove,
    tokens_tolower,
)
from parity.port.rpart import rpart

messages = read_csv("../../parity/workflows/messages.csv")
labels = factor(messages["label"])

set_seed(2024)
train_rows = create_data_partition(labels, p=0.7, list=False)
test_rows = np.delete(np.arange(len(labels)), train_rows)

words = tokens(messages["text"], remove_punct=True)
words = tokens_remove(tokens_tolower(words), stopwords())
counts = dfm_trim(dfm(words), min_docfreq=5)
tfidf = dfm_tfidf(counts)

features = pd.DataFrame(tfidf.matrix.toarray(), columns=make_names(tfidf.features, unique=True))
tree = rpart(features.iloc[train_rows], labels[train_rows])

predicted = tree.predict(features.iloc[test_rows], type="class")
confusion = confusion_matrix(predicted, labels[test_rows], positive="spam")
print(confusion.table)
