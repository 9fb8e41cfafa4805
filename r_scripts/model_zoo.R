# Eight classifiers on TF-IDF features of Porter stems, tuned by 3-fold searches on F1.
#
#   Rscript model_zoo.R data=messages.csv grids=whole
#
# `data` is a UTF-8 CSV file with the columns `label` and `text`, and 5 rows or more of each class.
# parity/workflows/model_zoo.py fits scikit-learn's and XGBoost's models, variable for variable.

# Setup ----
library(Matrix)
library(quanteda)

read_params <- function(defaults) {
  for (argument in commandArgs(trailingOnly = TRUE)) {
    name <- sub("=.*", "", argument)
    if (!name %in% names(defaults)) stop("unknown parameter: ", name)
    defaults[[name]] <- methods::as(sub("^[^=]*=", "", argument), class(defaults[[name]]))
  }
  defaults
}

params <- read_params(list(
  data = "messages.csv",
  seed = 1L,
  features = 5000L,     # keep this many of the commonest stems
  tree_features = 500L, # and this many for the tree and the forest, which R holds dense
  trees = 40L,          # in the forest
  rounds = 160L,        # of boosting
  grids = "small"       # or "whole"
))
if (!params$grids %in% c("small", "whole")) stop("grids must be small or whole")

porter_stems <- function(texts) {
  words <- tokens(stringi::stri_replace_all_regex(texts, "[\\p{P}\\p{S}]", " "))
  words <- tokens_remove(tokens_tolower(words), stopwords())
  stems <- lapply(unname(as.list(words)), SnowballC::wordStem, language = "porter")
  lapply(stems, function(found) found[nzchar(found)]) # the stem of "s" is empty
}

# Stems that are equally common keep their order of first appearance.
commonest <- function(stems) {
  found <- as.character(unlist(stems))
  distinct <- unique(found)
  head(distinct[order(-tabulate(match(found, distinct), length(distinct)))], params$features)
}

count_stems <- function(stems) {
  columns <- match(unlist(stems), vocabulary)
  rows <- rep(seq_along(stems), lengths(stems))
  known <- !is.na(columns)
  sparseMatrix(rows[known], columns[known], x = 1, dims = c(length(stems), length(vocabulary)))
}

tf_idf <- function(counts) {
  weights <- counts %*% Diagonal(x = idf)
  weights@x <- weights@x / sqrt(rowSums(weights^2))[weights@i + 1]
  weights
}

# The F1 of the rarer of two classes, or the mean over more.
f1 <- function(confusion) {
  by_class <- 2 * diag(confusion) / (rowSums(confusion) + colSums(confusion))
  if (length(by_class) == 2) by_class[[rarest]] else mean(by_class)
}

grid_of <- function(...) expand.grid(..., stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE)
either <- function(small, whole) if (params$grids == "whole") whole else small
spaced <- function(from, to, count) seq(from, to, length.out = count)

# A model is a function of training rows, their labels, new rows and its settings. It returns the
# `values` by which it decides and the classes `predicted`. Its draws leave R's stream as it was.
run_model <- function(model, x, y, new, settings) {
  withr::with_seed(params$seed, do.call(model, c(list(x, y, new), settings)))
}

search <- function(model, grid) {
  fold_f1 <- function(rows, settings) {
    result <- run_model(model, train_features[rows, ], train_labels[rows], train_features[-rows, ],
                        settings)
    f1(table(result$predicted, train_labels[-rows]))
  }
  mean_f1 <- function(i) mean(vapply(folds, fold_f1, 0, settings = grid[i, , drop = FALSE]))
  cbind(grid, F1 = vapply(seq_len(nrow(grid)), mean_f1, 0))
}

held_out <- function(model, searched = NULL) {
  best <- searched[which.max(searched$F1), names(searched) != "F1", drop = FALSE]
  run_model(model, train_features, train_labels, test_features, best)
}

highest <- function(values) {
  list(values = unname(values),
       predicted = factor(levels(labels)[max.col(values, "first")], levels(labels)))
}

with_first_class <- function(probabilities) {
  if (NCOL(probabilities) == 1) cbind(1 - probabilities, probabilities) else probabilities
}

balanced <- function(y) length(y) / (nlevels(y) * c(table(y)))

named_columns <- function(x) `colnames<-`(x, paste0("x", seq_len(ncol(x))))

for_trees <- function(x) named_columns(as.matrix(x[, head(seq_len(ncol(x)), params$tree_features),
                                                   drop = FALSE]))

# Split ----
messages <- read.csv(params$data, colClasses = "character", na.strings = character(),
                     encoding = "UTF-8")
labels <- factor(messages$label)
rarest <- names(which.min(table(labels)))
print(table(labels))
set.seed(params$seed)
train_rows <- caret::createDataPartition(labels, p = 0.8, list = FALSE)
train_labels <- labels[train_rows]
test_labels <- labels[-train_rows]
folds <- caret::createFolds(train_labels, k = 3, returnTrain = TRUE)

# Stems ----
train_stems <- porter_stems(messages$text[train_rows])
test_stems <- porter_stems(messages$text[-train_rows])

# TF-IDF ----
# The vocabulary and the IDF come from the training rows alone.
vocabulary <- commonest(train_stems)
if (length(vocabulary) < 2) stop("the training texts hold fewer than two stems")
train_counts <- count_stems(train_stems)
idf <- log((1 + nrow(train_counts)) / (1 + colSums(train_counts > 0))) + 1
train_features <- tf_idf(train_counts)
test_features <- tf_idf(count_stems(test_stems))

# SVM ----
svm <- function(x, y, new, kernel, C, gamma) {
  rows <- order(y) # libsvm numbers the classes as it meets them, and scikit-learn sorts them
  fit <- e1071::svm(x[rows, ], y[rows], kernel = c(rbf = "radial", sigmoid = "sigmoid")[[kernel]],
                    cost = C, gamma = gamma, class.weights = balanced(y), tolerance = 1e-6,
                    scale = FALSE, fitted = FALSE)
  predicted <- predict(fit, new, decision.values = TRUE)
  list(values = unname(attr(predicted, "decision.values")),
       predicted = factor(as.character(predicted), levels(y)))
}
svm_search <- search(svm, either(
  grid_of(kernel = "sigmoid", C = c(0.5, 1.25), gamma = 0.825),
  rbind(grid_of(kernel = c("rbf", "sigmoid"), C = spaced(0.5, 3, 4), gamma = spaced(0.5, 3, 4)),
        grid_of(kernel = "sigmoid", C = spaced(0.5, 2, 5), gamma = spaced(0.3, 1, 5)))
))
svm_test <- held_out(svm, svm_search)

# Gaussian naive Bayes ----
# scikit-learn divides variances by n and adds a little to each. It also keeps the tiny densities
# that naivebayes' predict() would replace, so the log densities are summed here.
gaussian_nb <- function(x, y, new) {
  fit <- naivebayes::gaussian_naive_bayes(named_columns(x), y)
  means <- fit$params$mu
  sizes <- c(table(y))
  variances <- pmax(fit$params$sd^2, 0, na.rm = TRUE) * (sizes - 1) / sizes +
    1e-9 * max(colMeans(x^2) - colMeans(x)^2)
  at_zero <- log(sizes / length(y)) - rowSums(log(2 * pi * variances) + means^2 / variances) / 2
  change <- new %*% t(means / variances) - new^2 %*% t(0.5 / variances)
  highest(sweep(as.matrix(change), 2, at_zero, "+"))
}
gaussian_test <- held_out(gaussian_nb)

# Multinomial naive Bayes ----
multinomial_nb <- function(x, y, new, alpha) {
  fit <- naivebayes::multinomial_naive_bayes(named_columns(x), y, laplace = alpha)
  highest(predict(fit, named_columns(new), type = "prob"))
}
multinomial_search <- search(multinomial_nb, grid_of(alpha = spaced(0.01, 1, either(5, 20))))
multinomial_test <- held_out(multinomial_nb, multinomial_search)

# Logistic regression ----
# glmnet averages the loss that scikit-learn sums and multiplies by C. It is led to its penalty
# along a `path` of multiples, since it may not converge from a cold start or after a long step.
penalised <- function(x, y, new, C, path, ...) {
  lambda <- 1 / (C * length(y))
  fit <- glmnet::glmnet(x, y, if (nlevels(y) == 2) "binomial" else "multinomial",
                        weights = balanced(y)[y], lambda = lambda * path, standardize = FALSE, ...)
  if (length(fit$lambda) < length(path)) stop("glmnet did not converge at C = ", C)
  probabilities <- predict(fit, new, s = lambda, type = "response")
  highest(with_first_class(matrix(probabilities, nrow(new))))
}
ridge <- function(...) {
  penalised(..., path = 3^(5:0), alpha = 0, control = list(thresh = 1e-22, maxit = 1e6))
}
lasso <- function(...) penalised(..., path = 1.2^(30:0), alpha = 1)
costs <- grid_of(C = either(c(1, 3), spaced(0.1, 3, 20)))
ridge_search <- search(ridge, costs)
ridge_test <- held_out(ridge, ridge_search)
lasso_search <- search(lasso, costs)
lasso_predicted <- held_out(lasso, lasso_search)$predicted

# XGBoost ----
boosted <- function(x, y, new, max_depth, subsample, n_estimators) {
  fit <- xgboost::xgboost(x, y, nrounds = n_estimators, max_depth = max_depth, learning_rate = 0.1,
                          subsample = subsample, tree_method = "exact", seed = params$seed,
                          nthreads = 1)
  probabilities <- as.matrix(predict(fit, new))
  list(values = unname(probabilities), predicted = highest(with_first_class(probabilities))$predicted)
}
xgboost_search <- search(boosted, grid_of(
  max_depth = either(c(6, 9), c(6, 9, 14)), subsample = either(0.8, c(0.8, 1)),
  n_estimators = params$rounds * either(1, 1:2)
))
xgboost_test <- held_out(boosted, xgboost_search)

# Decision tree ----
tree <- function(x, y, new, min_samples_split) {
  fit <- rpart::rpart(y ~ x, list(y = y, x = for_trees(x)), weights = balanced(y)[y], cp = 0,
                      minsplit = min_samples_split, minbucket = 1, xval = 0, maxcompete = 0,
                      maxsurrogate = 0)
  highest(predict(fit, list(x = for_trees(new))))
}
tree_search <- search(tree, grid_of(min_samples_split = either(c(4, 16), 2:20)))
tree_predicted <- held_out(tree, tree_search)$predicted

# Random forest ----
forest <- function(x, y, new) {
  fit <- randomForest::randomForest(for_trees(x), y, ntree = params$trees,
                                    classwt = rep(1, nlevels(y)))
  highest(unclass(predict(fit, for_trees(new), type = "prob")))
}
forest_predicted <- held_out(forest)$predicted

# AdaBoost ----
# Discrete AdaBoost (SAMME). Each stump asks whether one stem is present, chosen by Gini impurity.
adaboost <- function(x, y, new, learning_rate, n_estimators) {
  present <- sign(x)
  indicators <- diag(nlevels(y))
  weights <- rep(1, length(y))
  votes <- matrix(0, nrow(new), nlevels(y))
  purity <- function(side) rowSums(side^2) / pmax(rowSums(side), 1e-12)
  for (round in seq_len(n_estimators)) {
    weights <- weights / sum(weights)
    by_class <- indicators[y, ] * weights
    having <- as.matrix(crossprod(present, by_class))
    lacking <- rep(colSums(by_class), each = ncol(x)) - having
    stem <- which.max(purity(having) + purity(lacking))
    answers <- c(which.max(lacking[stem, ]), which.max(having[stem, ]))
    is_wrong <- answers[1 + present[, stem]] != as.integer(y)
    error <- max(sum(weights[is_wrong]), 1e-12)
    if (error >= 1 - 1 / nlevels(y)) break
    say <- learning_rate * log((1 - error) / error * (nlevels(y) - 1))
    votes <- votes + say * indicators[answers[1 + sign(new[, stem])], ]
    weights <- weights * exp(say * is_wrong)
  }
  highest(votes)
}
adaboost_search <- search(adaboost, grid_of(
  learning_rate = either(c(1, 1.8), c(1, 1.2, 1.4, 1.6, 1.8)),
  n_estimators = params$rounds * either(1, 1:2)
))
adaboost_predicted <- held_out(adaboost, adaboost_search)$predicted

# Scores ----
confusions_of <- function(...) lapply(list(...), function(predicted) table(predicted, truth = test_labels))
scores_of <- function(confusions) {
  data.frame(accuracy = sapply(confusions, function(counts) sum(diag(counts)) / sum(counts)),
             F1 = sapply(confusions, f1))
}

confusions <- confusions_of(
  "SVM" = svm_test$predicted, "Gaussian NB" = gaussian_test$predicted,
  "Multinomial NB" = multinomial_test$predicted, "Logistic, L2" = ridge_test$predicted,
  "XGBoost" = xgboost_test$predicted
)
scores <- scores_of(confusions)
unlike_confusions <- confusions_of(
  "Logistic, L1" = lasso_predicted, "Decision tree" = tree_predicted,
  "Random forest" = forest_predicted, "AdaBoost" = adaboost_predicted
)
unlike_scores <- scores_of(unlike_confusions)
print(c(confusions, unlike_confusions))
print(rbind(scores, unlike_scores))

# The SVM's mistakes ----
misclassified <- data.frame(label = as.character(test_labels),
                            predicted = as.character(svm_test$predicted),
                            text = messages$text[-train_rows])[svm_test$predicted != test_labels, ]
print(misclassified, right = FALSE, row.names = FALSE)
