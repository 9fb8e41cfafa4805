"""What both ports start with: the same data as in script.R."""

import re
from collections import Counter

import pandas as pd


def messages(n):
    return pd.read_csv("messages.csv", keep_default_na=False).head(n)


def words(n):
    return [re.findall("[a-z]+", text.lower()) for text in messages(n)["text"]]


def counts(n):
    return pd.DataFrame(map(Counter, words(n))).fillna(0)


def measures(n):
    text = messages(n)["text"].str
    patterns = {"digits": "[0-9]", "capitals": "[A-Z]", "spaces": " "}
    return pd.DataFrame({"size": text.len()} | {k: text.count(p) for k, p in patterns.items()})
