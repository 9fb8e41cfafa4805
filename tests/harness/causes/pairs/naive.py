"""The first port that comes to mind, for each section of script.R."""

from io import StringIO

import numpy as np
import pandas as pd
import Stemmer
from preamble import counts, measures, messages, words
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import text
from sklearn.metrics import recall_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import LabelEncoder, StandardScaler, normalize
from sklearn.tree import DecisionTreeClassifier

# transposed ----
shares = measures(12).apply(lambda row: row / row.sum(), axis=1)

# one-based ----
spam_rows = np.flatnonzero(messages(100)["label"] == "spam")

# feature-order ----
term_counts = text.CountVectorizer(analyzer=list).fit_transform(words(30))

# collation ----
first_words = sorted({message.split(" ")[0] for message in messages(60)["text"]})

# renamed-columns ----
tags = ["2day", "if", "@ann", "win-win", "free", "txt"]
tag_table = pd.DataFrame(np.arange(1, 25).reshape(6, 4).T, columns=tags)

# factor-codes ----
classes = LabelEncoder().fit_transform(messages(100)["label"])

# na-lost ----
age_file = StringIO("age\n31\nNA\n45\n27\nNA\n52\n38\nNA\n64\n19\n23\nNA")
ages = pd.read_csv(age_file)["age"].fillna(np.iinfo(np.int32).min).astype(np.int32)

# undefined-values ----
term_shares = normalize(counts(40)[["to", "you", "the", "a"]], norm="l1")

# csv-missing ----
reply_file = "id,reply\n1,yes\n2,None\n3,ok\n4,n/a\n5,\n6,later\n7,null\n8,no\n9,sure\n10,why"
replies = pd.read_csv(StringIO(reply_file))["reply"].dropna()

# encoding ----
texts = pd.read_csv("messages.csv", encoding="latin-1", keep_default_na=False)["text"].head(150)

# tokenizer ----
message_tokens = list(map(text.CountVectorizer().build_analyzer(), messages(40)["text"]))

# stop-words ----
content_words = [[w for w in message if w not in text.ENGLISH_STOP_WORDS] for message in words(40)]

# stemmer ----
stems = list(map(Stemmer.Stemmer("porter").stemWords, words(200)))

# log-base ----
idf = np.log(30 / (counts(30) > 0).sum())

# idf-smoothing ----
weighted = text.TfidfTransformer(norm=None).fit_transform(counts(30))

# row-normalisation ----
proportions = normalize(counts(30))

# n-minus-one ----
standardised = StandardScaler().fit_transform(measures(30))

# svd-sign ----
document_vectors = np.linalg.svd(counts(30))[0][:, :4]

# svd-rotation ----
term_vectors = TruncatedSVD(12, random_state=0).fit(counts(150)).components_.T

# positive-class ----
guessed = np.where(measures(200)["size"] > 70, "spam", "ham")
recall = recall_score(messages(200)["label"], guessed, pos_label="spam")

# random-stream ----
np.random.seed(42)
held_out = np.random.choice(200, 40, replace=False)

# split-rounding ----
strata = messages(103)["label"]
train_rows = train_test_split(np.arange(103), train_size=0.7, stratify=strata, random_state=7)[0]

# tree-defaults ----
tree = DecisionTreeClassifier(random_state=0).fit(measures(300), messages(300)["label"])

# votes ----
model = RandomForestClassifier(25, min_samples_leaf=10, random_state=3)
model.fit(measures(200), messages(200)["label"])
spam_share = model.predict_proba(measures(260)[200:])[:, 1]

# class-prior ----
common = counts(60)[["to", "you", "the", "a", "your", "i"]]
posterior = MultinomialNB().fit(common, messages(60)["label"]).predict_proba(common)

# rounding ----
rounded_rates = np.round(measures(60)["size"] / 20, 1)

# float32 ----
capital_share = (measures(30)["capitals"] / measures(30)["size"]).astype(np.float32)

# last-bit ----
share_totals = (measures(60) / 7).sum(axis=1)

# everyday ----
term_document = text.TfidfVectorizer(analyzer=list).fit_transform(words(80))
