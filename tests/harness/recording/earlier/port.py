import numpy as np
import pandas as pd

from parity.port.base import factor, set_seed
from parity.port.quanteda import dfm, tokens
from parity.port.rpart import rpart

set_seed(1)
counts = dfm(tokens(["a b é", "", "b b"]))
mostly_zero = np.eye(40)
missing = pd.DataFrame({"n": [1, None], "word": [None, "NA"]})
rows = pd.DataFrame({"y": factor(["a", "b"] * 15), "x": [1, 2] * 15})
tree = rpart(rows[["x"]], rows["y"])
