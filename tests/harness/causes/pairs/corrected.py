"""naive.py, after each cause's fix."""

from io import StringIO

import numpy as np
import pandas as pd
import Stemmer
from preamble import counts, measures, messages, words
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction import text
from sklearn.metrics import recall_score
from sklearn.naive_bayes import MultinomialNB

from parity.port import base, caret, quanteda
from parity.port.base.extended import extended_sum
from parity.port.random_forest import random_forest
from parity.port.rpart import rpart

# transposed ----
shares = measures(12).apply(lambda row: row / row.sum(), axis=1).T

# one-based ----
spam_rows = np.flatnonzero(messages(100)["label"] == "spam") + 1

# feature-order ----
vocabulary = list(dict.fromkeys(word for message in words(30) for word in message))
term_counts = text.CountVectorizer(analyzer=list, vocabulary=vocabulary).fit_transform(words(30))

# collation ----
first_words = base.factor([message.split(" ")[0] for message in messages(60)["text"]]).categories

# renamed-columns ----
tags = base.make_names(["2day", "if", "@ann", "win-win", "free", "txt"], unique=True)
tag_table = pd.DataFrame(np.arange(1, 25).reshape(6, 4).T, columns=tags)

# factor-codes ----
classes = base.factor(messages(100)["label"])

# na-lost ----
age_file = StringIO("age\n31\nNA\n45\n27\nNA\n52\n38\nNA\n64\n19\n23\nNA")
ages = pd.read_csv(age_file, dtype="Int64")["age"]

# undefined-values ----
chosen = counts(40)[["to", "you", "the", "a"]]
term_shares = chosen.div(chosen.sum(axis=1), axis=0)

# csv-missing ----
reply_file = "id,reply\n1,yes\n2,None\n3,ok\n4,n/a\n5,\n6,later\n7,null\n8,no\n9,sure\n10,why"
replies = pd.read_csv(StringIO(reply_file), keep_default_na=False, na_values=["NA"])["reply"]

# encoding ----
texts = pd.read_csv("messages.csv", encoding="utf-8", keep_default_na=False)["text"].head(150)

# tokenizer ----
message_tokens = quanteda.tokens_tolower(quanteda.tokens(messages(40)["text"], remove_punct=True))

# stop-words ----
content_words = [[w for w in message if w not in quanteda.stopwords()] for message in words(40)]

# stemmer ----
stems = list(map(Stemmer.Stemmer("english").stemWords, words(200)))

# log-base ----
idf = quanteda.docfreq(quanteda.dfm(quanteda.tokens(list(map(" ".join, words(30))))), "inverse")

# idf-smoothing ----
weighted = quanteda.dfm_tfidf(quanteda.dfm(quanteda.tokens(list(map(" ".join, words(30))))))

# row-normalisation ----
proportions = counts(30).div(counts(30).sum(axis=1), axis=0)

# n-minus-one ----
standardised = (measures(30) - measures(30).mean()) / measures(30).std(ddof=1)

# svd-sign ----
u, _, vt = np.linalg.svd(counts(30))
document_vectors = u[:, :4] * [np.sign(v[np.abs(v).argmax()]) for v in vt[:4]]

# svd-rotation ----
term_vectors = TruncatedSVD(12, algorithm="arpack", random_state=0).fit(counts(150)).components_.T

# positive-class ----
guessed = np.where(measures(200)["size"] > 70, "spam", "ham")
recall = recall_score(messages(200)["label"], guessed, pos_label="ham")

# random-stream ----
base.set_seed(42)
held_out = base.sample(200, 40)

# split-rounding ----
base.set_seed(7)
train_rows = caret.create_data_partition(base.factor(messages(103)["label"]), p=0.7, list=False)

# tree-defaults ----
tree = rpart(measures(300), base.factor(messages(300)["label"]), xval=0)

# votes ----
base.set_seed(3)
model = random_forest(measures(200), base.factor(messages(200)["label"]), ntree=25, nodesize=10)
spam_share = model.predict(measures(260)[200:], type="prob")["spam"]

# class-prior ----
common = counts(60)[["to", "you", "the", "a", "your", "i"]]
posterior = MultinomialNB(fit_prior=False).fit(common, messages(60)["label"]).predict_proba(common)

# rounding ----
exact = measures(60)["size"] / 20
down, up = np.floor(exact * 10), np.ceil(exact * 10)
below, above = exact - down / 10, up / 10 - exact
rounded_rates = np.where((below < above) | (below == above) & (down % 2 == 0), down, up) / 10

# float32 ----
capital_share = measures(30)["capitals"] / measures(30)["size"]

# last-bit ----
share_totals = [extended_sum(row) for row in measures(60).to_numpy() / 7]

# everyday ----
bags = quanteda.dfm(quanteda.tokens(list(map(" ".join, words(80)))))
term_document = quanteda.dfm_tfidf(quanteda.dfm_weight(bags, scheme="prop"), force=True).matrix.T
