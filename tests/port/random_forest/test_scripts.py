"""Forests in scripts, as users write them."""

SCRIPT = """\
library(randomForest)
set.seed(4)
rows <- sample(150, 100)
flowers <- data.frame(iris, width = cut(iris$Sepal.Width, 4))
fit <- randomForest(Species ~ ., data = flowers[rows, ], ntree = 20, importance = TRUE)
varImpPlot(fit, n.var = 3)
plot(fit)
guesses <- predict(fit, flowers[-rows, ])
tested <- randomForest(flowers[rows, -5], flowers$Species[rows], ntree = 20,
                       xtest = flowers[-rows, -5], ytest = flowers$Species[-rows])
lengths <- randomForest(Sepal.Length ~ ., flowers, ntree = 20, importance = TRUE)
importance(lengths, type = 1)
predict(lengths, flowers[1, ])
getTree(lengths, 2, labelVar = TRUE)
"""

CHECKED = """\
cars <- data.frame(weight = sin(1:40), make = factor(letters[1:40 %% 4 + 1]))
set.seed(4)
fit <- randomForest::randomForest(cars, 1:40, ntree = 10)
fitted <- predict(fit, cars)
"""

PORT = """\
import numpy as np, pandas as pd
from parity import checkpoint
from parity.port.base import factor, set_seed
from parity.port.random_forest import random_forest
makes = factor(list("bcda") * 10)
cars = checkpoint("cars", pd.DataFrame({"weight": np.sin(np.arange(1, 41)), "make": makes}))
set_seed(4)
fit = checkpoint("fit", random_forest(cars, np.arange(1, 41), ntree=TREES))
fitted = fit.predict(cars)
"""


def test_pictures_leave_an_audit_whole(run_parity, tmp_path):
    ran = run_parity(tmp_path, "audit", "a.R", files={"a.R": SCRIPT})
    assert ran.status == 0, ran.output
    assert {check["r"]["line"] for check in ran.report["checks"]} >= {5, 8, 9, 11, 12, 13, 14}
    assert any("varImpPlot() only draws" in text for text in ran.information("outside"))


def test_a_checkpoint_hands_back_rs_regression(run_parity, tmp_path):
    files = {"a.R": CHECKED, "a.py": PORT.replace("TREES", "9")}
    verdicts = run_parity(tmp_path, "check", "a.R", "a.py", files=files).verdicts
    assert (verdicts["fit"], verdicts["fitted"]) == ("different", "identical")
