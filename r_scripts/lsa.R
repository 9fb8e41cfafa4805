# Classify short texts with decision trees, latent semantic analysis and random forests.
#
#   Rscript lsa.R data=messages.csv folds=10 repeats=3
#
# `data` is a UTF-8 CSV file with the columns `label` and `text`.
# parity/workflows/lsa.py is the same workflow in Python, variable for variable.

# Setup ----
library(caret)
library(quanteda)
library(irlba)
library(randomForest)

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
  tokenizer = "word",
  features = 1000L, # keep this many of the commonest terms; 0 keeps them all
  vectors = 50L,    # singular vectors
  folds = 3L,
  repeats = 2L,
  grid = 3L,        # values of cp or mtry to try
  trees = 60L,
  dense = 0L,       # 1 hands irlba a dense matrix
  workers = 1L      # R processes that grow the forests
))

clean_tokens <- function(texts) {
  words <- tokens(texts, what = params$tokenizer, remove_punct = TRUE, remove_numbers = TRUE,
                  remove_symbols = TRUE, split_hyphens = TRUE)
  words <- tokens_tolower(words)
  words <- tokens_select(words, stopwords(), selection = "remove")
  tokens_wordstem(words, language = "english")
}

count_commonest <- function(words) {
  counts <- dfm(words, tolower = FALSE)
  if (params$features == 0 || nfeat(counts) <= params$features) return(counts)
  dfm_trim(counts, min_termfreq = params$features, termfreq_type = "rank")
}

inverse_document_frequency <- function(counts) {
  apply(as.matrix(counts), 2, function(term) log10(length(term) / sum(term > 0)))
}

tf_idf <- function(counts, idf) {
  weights <- t(apply(as.matrix(counts), 1, function(document) document / sum(document) * idf))
  weights[!complete.cases(weights), ] <- 0 # a document with no terms gives 0 / 0
  weights
}

labelled <- function(labels, features) {
  table <- cbind(Label = labels, as.data.frame(as.matrix(features)))
  names(table) <- make.names(names(table), unique = TRUE)
  table
}

project <- function(documents, decomposition) {
  t(1 / decomposition$d * crossprod(decomposition$u, t(documents)))
}

# Text length ----
messages <- read.csv(params$data, colClasses = "character", na.strings = character(),
                     encoding = "UTF-8")
labels <- factor(messages$label)
rarest <- names(which.min(table(labels)))
text_length <- nchar(messages$text)
length_summary <- summary(text_length)
print(length_summary)

# Split ----
set.seed(32984, sample.kind = "Rounding")
train_rows <- createDataPartition(labels, times = 1, p = 0.7, list = FALSE)
train_labels <- labels[train_rows]
test_labels <- labels[-train_rows]

# Tokens ----
train_tokens <- clean_tokens(messages$text[train_rows])

# Counts ----
counts <- count_commonest(train_tokens)

# Tree on counts ----
counts_folds <- createMultiFolds(train_labels, k = params$folds, times = params$repeats)
counts_control <- trainControl(method = "repeatedcv", number = params$folds,
                               repeats = params$repeats, index = counts_folds)
library(doSNOW) # draws one random number, to choose a port
counts_tree <- train(Label ~ ., data = labelled(train_labels, counts), method = "rpart",
                     trControl = counts_control, tuneLength = params$grid)
print(counts_tree)

# TF-IDF ----
idf <- inverse_document_frequency(counts)
tfidf <- tf_idf(counts, idf)

# Tree on TF-IDF ----
folds <- createMultiFolds(train_labels, k = params$folds, times = params$repeats)
control <- trainControl(method = "repeatedcv", number = params$folds,
                        repeats = params$repeats, index = folds)
tfidf_tree <- train(Label ~ ., data = labelled(train_labels, tfidf), method = "rpart",
                    trControl = control, tuneLength = params$grid)
print(tfidf_tree)

# Bigrams ----
bigram_tokens <- tokens_ngrams(train_tokens, n = 1:2)
bigram_counts <- count_commonest(bigram_tokens)
bigram_idf <- inverse_document_frequency(bigram_counts)
bigram_tfidf <- tf_idf(bigram_counts, bigram_idf)

# SVD ----
n_vectors <- max(2, min(params$vectors, (min(dim(bigram_tfidf)) - 1) %/% 2))
lsa <- irlba(if (params$dense) t(bigram_tfidf) else Matrix::Matrix(t(bigram_tfidf), sparse = TRUE),
             nv = n_vectors, maxit = 600)

# Projection ----
# Projecting a training document must give back its row of v.
first_projected <- project(bigram_tfidf[1, , drop = FALSE], lsa)
print(max(abs(first_projected - lsa$v[1, ])))

# Tree on SVD ----
train_vectors <- data.frame(lsa$v)
svd_tree <- train(Label ~ ., data = cbind(Label = train_labels, train_vectors), method = "rpart",
                  trControl = control, tuneLength = params$grid)
print(svd_tree)

# Forest on SVD ----
if (params$workers > 1) {
  cluster <- makeCluster(params$workers, type = "SOCK")
  registerDoSNOW(cluster)
}
svd_forest <- train(Label ~ ., data = cbind(Label = train_labels, train_vectors), method = "rf",
                    trControl = control, tuneLength = params$grid, ntree = params$trees)
print(svd_forest)

# Forest with text length ----
train_features <- cbind(train_vectors, TextLength = text_length[train_rows])
length_forest <- train(Label ~ ., data = cbind(Label = train_labels, train_features), method = "rf",
                       trControl = control, tuneLength = params$grid, ntree = params$trees)
print(length_forest)
if (params$workers > 1) {
  stopCluster(cluster)
  registerDoSEQ()
}

# Confusion and importance ----
# Predictions come first and the truth second: swapped, recall would be reported as precision.
svd_confusion <- confusionMatrix(svd_forest$finalModel$predicted, train_labels, positive = rarest)
length_confusion <- confusionMatrix(length_forest$finalModel$predicted, train_labels,
                                    positive = rarest)
print(length_confusion)
svd_importance <- varImp(svd_forest)
length_importance <- varImp(length_forest)
print(length_importance)

# Held-out scores ----
# New documents go through the training vocabulary, IDF and SVD: nothing is fitted on them.
test_tokens <- tokens_ngrams(clean_tokens(messages$text[-train_rows]), n = 1:2)
test_counts <- dfm_match(dfm(test_tokens, tolower = FALSE), featnames(bigram_counts))
test_tfidf <- tf_idf(test_counts, bigram_idf)
test_vectors <- project(test_tfidf, lsa)
test_predicted <- predict(length_forest,
                          data.frame(test_vectors, TextLength = text_length[-train_rows]))
test_confusion <- confusionMatrix(test_predicted, test_labels, positive = rarest)
print(test_confusion)

# Forest with cosine similarity ----
# One more feature: how like the training spam (or the rarest class) a document is, on average.
directions <- function(vectors) {
  lengths <- sqrt(rowSums(vectors^2))
  vectors / ifelse(lengths > 1e-10, lengths, Inf) # a document with no terms points nowhere
}

# A document that is itself among the `targets` is left out of its own mean.
mean_similarity <- function(vectors, targets, is_target = FALSE) {
  unit <- directions(vectors)
  total <- as.vector(unit %*% colSums(directions(targets)))
  unname((total - is_target * rowSums(unit^2)) / (nrow(targets) - is_target))
}

accuracy_and_f1 <- function(confusion) {
  table <- confusion$table
  c(accuracy = confusion$overall[["Accuracy"]],
    F1 = 2 * table[rarest, rarest] / (sum(table[rarest, ]) + sum(table[, rarest])))
}

is_rarest <- train_labels == rarest
train_similarity <- mean_similarity(lsa$v, lsa$v[is_rarest, , drop = FALSE], is_rarest)
test_similarity <- mean_similarity(test_vectors, lsa$v[is_rarest, , drop = FALSE])
cosine_forest <- randomForest(cbind(train_features, Similarity = train_similarity), train_labels,
                              ntree = params$trees, mtry = length_forest$bestTune$mtry)
cosine_predicted <- unname(predict(cosine_forest, data.frame(
  test_vectors, TextLength = text_length[-train_rows], Similarity = test_similarity
)))
cosine_confusion <- confusionMatrix(cosine_predicted, test_labels, positive = rarest)
held_out_scores <- as.data.frame(rbind("without similarity" = accuracy_and_f1(test_confusion),
                                       "with similarity" = accuracy_and_f1(cosine_confusion)))
print(held_out_scores)
