"""spam.R in scikit-learn, as one would first write it. It runs, and gives other answers."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from parity import checkpoint

messages = pd.read_csv("../../parity/workflows/messages.csv")
labels = messages["label"]

rows = np.arange(len(labels))
train_rows, _ = train_test_split(rows, train_size=0.7, stratify=labels, random_state=2024)
train_rows = checkpoint("train_rows", train_rows)
test_rows = np.delete(rows, train_rows)

analyze = CountVectorizer(stop_words="english").build_analyzer()
words = [analyze(text) for text in messages["text"]]
counts = checkpoint("counts", CountVectorizer(analyzer=list, min_df=5).fit_transform(words))
tfidf = checkpoint("tfidf", TfidfTransformer().fit_transform(counts))

tree = DecisionTreeClassifier(random_state=0).fit(tfidf[train_rows], labels[train_rows])

predicted = tree.predict(tfidf[test_rows])
confusion = confusion_matrix(labels[test_rows], predicted)
print(confusion)
