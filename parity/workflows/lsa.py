"""Classify short texts with decision trees, latent semantic analysis and random forests.

    python -m parity.workflows.lsa data=messages.csv folds=10 repeats=3

This is r_scripts/lsa.R, migrated. It keeps R's variable names, so that the harness pairs them,
and R's order of calls, so that both sides take the same random numbers. What R holds dense stays
sparse here.
"""

import numpy as np
import pandas as pd

from parity import checkpoint
from parity.errors import InputError
from parity.port.base import factor, make_names, read_csv, set_seed, summary
from parity.port.caret import (
    ConfusionMatrix,
    confusion_matrix,
    create_data_partition,
    create_multi_folds,
    train,
    train_control,
    var_imp,
)
from parity.port.irlba import irlba
from parity.port.lsa import mean_similarity
from parity.port.quanteda import (
    Dfm,
    Tokens,
    dfm,
    dfm_match,
    dfm_trim,
    dfm_weight,
    docfreq,
    stopwords,
    tokens,
    tokens_ngrams,
    tokens_select,
    tokens_tolower,
    tokens_wordstem,
)
from parity.port.random_forest import random_forest
from parity.port.snow import load_snow
from parity.workflows.params import read_params

params = read_params(
    data="messages.csv",
    tokenizer="word",
    features=1000,  # keep this many of the commonest terms; 0 keeps them all
    vectors=50,  # singular vectors
    folds=3,
    repeats=2,
    grid=3,  # values of cp or mtry to try
    trees=60,
    dense=0,  # for R alone: the port's matrices are always sparse
    workers=1,  # for R alone: the port uses every core
)


def clean_tokens(texts: pd.Series) -> Tokens:
    words = tokens(
        texts,
        what=params["tokenizer"],
        remove_punct=True,
        remove_numbers=True,
        remove_symbols=True,
        split_hyphens=True,
    )
    words = tokens_tolower(words)
    words = tokens_select(words, stopwords(), selection="remove")
    return tokens_wordstem(words, language="english")


def count_commonest(words: Tokens) -> Dfm:
    counts = dfm(words, tolower=False)
    if params["features"] == 0 or len(counts.features) <= params["features"]:
        return counts
    return dfm_trim(counts, min_termfreq=params["features"], termfreq_type="rank")


def tf_idf(counts: Dfm, idf: pd.Series) -> Dfm:
    return dfm_weight(dfm_weight(counts, scheme="prop"), weights=idf, force=True)


def with_valid_names(features: Dfm) -> Dfm:
    """R's formulas need syntactic names, and its trees report them."""
    return features.with_features(make_names(features.features, unique=True))


def as_table(vectors: np.ndarray) -> pd.DataFrame:
    """Name the columns X1, X2, ..., as R's data.frame() does."""
    return pd.DataFrame(vectors, columns=[f"X{i + 1}" for i in range(vectors.shape[1])])


# Text length
messages = read_csv(params["data"], col_classes="character", na_strings=[])
labels = factor(messages["label"])
rarest = labels.value_counts().idxmin()
text_length = messages["text"].str.len().to_numpy()
length_summary = summary(text_length)
print(length_summary)

# Split
set_seed(32984, sample_kind="Rounding")
train_rows = create_data_partition(labels, times=1, p=0.7, list=False)
test_rows = np.delete(np.arange(len(labels)), train_rows)
if not len(test_rows):
    raise InputError("There are too few rows to hold any out; a class needs four.")
train_labels = labels[train_rows]
test_labels = labels[test_rows]

# Tokens
train_tokens = clean_tokens(messages["text"].iloc[train_rows])

# Counts
counts = count_commonest(train_tokens)
if len(counts.features) < 2:
    raise InputError("The texts hold almost nothing but stop words, numbers and punctuation.")

# Tree on counts
counts_folds = create_multi_folds(train_labels, k=params["folds"], times=params["repeats"])
counts_control = train_control(
    method="repeatedcv", number=params["folds"], repeats=params["repeats"], index=counts_folds
)
load_snow()  # R's library(doSNOW) draws one random number, which moves every later fold
counts_tree = train(
    with_valid_names(counts),
    train_labels,
    method="rpart",
    tr_control=counts_control,
    tune_length=params["grid"],
)
print(counts_tree)

# TF-IDF
idf = docfreq(counts, scheme="inverse")
tfidf = tf_idf(counts, idf)

# Tree on TF-IDF
folds = create_multi_folds(train_labels, k=params["folds"], times=params["repeats"])
control = train_control(
    method="repeatedcv", number=params["folds"], repeats=params["repeats"], index=folds
)
tuning = {"tr_control": control, "tune_length": params["grid"]}
tfidf_tree = train(with_valid_names(tfidf), train_labels, method="rpart", **tuning)
print(tfidf_tree)

# Bigrams
bigram_tokens = tokens_ngrams(train_tokens, n=[1, 2])
bigram_counts = count_commonest(bigram_tokens)
bigram_idf = docfreq(bigram_counts, scheme="inverse")
bigram_tfidf = tf_idf(bigram_counts, bigram_idf)

# SVD
# R's own singular vectors change sign from one processor to the next. The checkpoint compares
# ours with them, then carries on with R's, so that the models below can be judged bit for bit.
n_vectors = max(2, min(params["vectors"], (min(bigram_tfidf.matrix.shape) - 1) // 2))
lsa = checkpoint("lsa", irlba(bigram_tfidf.matrix.T, nv=n_vectors, maxit=600))

# Projection
# Projecting a training document must give back its row of v.
first_projected = lsa.project(bigram_tfidf.matrix[:1])
print(np.abs(first_projected - lsa.v[0]).max())

# Tree on SVD
train_vectors = as_table(lsa.v)
svd_tree = train(train_vectors, train_labels, method="rpart", **tuning)
print(svd_tree)

# Forest on SVD
svd_forest = train(train_vectors, train_labels, method="rf", ntree=params["trees"], **tuning)
print(svd_forest)

# Forest with text length
train_features = train_vectors.assign(TextLength=text_length[train_rows])
length_forest = train(train_features, train_labels, method="rf", ntree=params["trees"], **tuning)
print(length_forest)

# Confusion and importance
# Predictions come first and the truth second: swapped, recall would be reported as precision.
svd_confusion = confusion_matrix(svd_forest.final_model.predicted, train_labels, positive=rarest)
length_confusion = confusion_matrix(
    length_forest.final_model.predicted, train_labels, positive=rarest
)
print(length_confusion)
svd_importance = var_imp(svd_forest)
length_importance = var_imp(length_forest)
print(length_importance)

# Held-out scores
# New documents go through the training vocabulary, IDF and SVD: nothing is fitted on them.
test_tokens = tokens_ngrams(clean_tokens(messages["text"].iloc[test_rows]), n=[1, 2])
test_counts = dfm_match(dfm(test_tokens, tolower=False), bigram_counts.features)
test_tfidf = tf_idf(test_counts, bigram_idf)
test_vectors = checkpoint("test_vectors", lsa.project(test_tfidf))
test_predicted = length_forest.predict(
    as_table(test_vectors).assign(TextLength=text_length[test_rows])
)
test_confusion = confusion_matrix(test_predicted, test_labels, positive=rarest)
print(test_confusion)


# Forest with cosine similarity
# One more feature: how like the training spam (or the rarest class) a document is, on average.
def accuracy_and_f1(confusion: ConfusionMatrix) -> dict[str, float]:
    table = confusion.table
    f1 = 2 * table.loc[rarest, rarest] / (table.loc[rarest].sum() + table[rarest].sum())
    return {"accuracy": confusion.overall["Accuracy"], "F1": f1}


is_rarest = train_labels == rarest
train_similarity = checkpoint(
    "train_similarity", mean_similarity(lsa.v, lsa.v[is_rarest], is_rarest)
)
test_similarity = checkpoint("test_similarity", mean_similarity(test_vectors, lsa.v[is_rarest]))
cosine_forest = random_forest(
    train_features.assign(Similarity=train_similarity),
    train_labels,
    ntree=params["trees"],
    mtry=length_forest.best_tune["mtry"].item(),
)
cosine_predicted = cosine_forest.predict(
    as_table(test_vectors).assign(TextLength=text_length[test_rows], Similarity=test_similarity)
)
cosine_confusion = confusion_matrix(cosine_predicted, test_labels, positive=rarest)
held_out_scores = pd.DataFrame(
    map(accuracy_and_f1, [test_confusion, cosine_confusion]),
    index=["without similarity", "with similarity"],
)
print(held_out_scores)
