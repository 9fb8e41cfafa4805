"""With no R, the port prints what the published SMS spam tutorial printed."""

from parity.port.base import RandomStream, factor, make_names, read_csv
from parity.port.caret import create_data_partition, create_multi_folds, train, train_control
from parity.port.quanteda import (
    dfm,
    stopwords,
    tokens,
    tokens_select,
    tokens_tolower,
    tokens_wordstem,
)
from parity.port.snow import load_snow


def published_fit(shared):
    text = (shared / "seeds" / "002_f01e9475dbc7f98d.txt").read_text(encoding="utf-8")
    block = text[text.index("## CART") :].partition("\n\n")[0]
    return [line.removeprefix("## ") for line in block.split("\n")]


def stem_counts(texts):
    words = tokens(
        texts,
        what="word3",
        remove_punct=True,
        remove_numbers=True,
        remove_symbols=True,
        split_hyphens=True,
    )
    words = tokens_select(tokens_tolower(words), stopwords(), selection="remove")
    counts = dfm(tokens_wordstem(words, language="english"), tolower=False)
    return counts.with_features(make_names(counts.features))


def test_first_table_and_second_folds(shared):
    messages = read_csv(shared / "data" / "spam.csv", file_encoding="CP1252")
    labels, stream = factor(messages["v1"]), RandomStream(32984, "Rounding")
    rows = create_data_partition(labels, p=0.7, list=False, random_state=stream)
    counts, y = stem_counts(messages["v2"].iloc[rows]), labels[rows]
    folds = create_multi_folds(y, k=10, times=3, random_state=stream)
    load_snow(random_state=stream)
    control = train_control("repeatedcv", 10, 3, index=folds)
    fit = train(counts, y, "rpart", tr_control=control, tune_length=7, random_state=stream)

    assert len(counts.features) == 5815
    assert len(fit.results) == 7
    assert str(fit).split("\n") == published_fit(shared)
    second = create_multi_folds(y, k=10, times=3, random_state=stream)
    assert [len(rows) for rows in second.values()][:6] == [3512, 3510, 3512, 3511, 3511, 3511]
