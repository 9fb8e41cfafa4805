# A naive Bayes text filter from scratch, in base R.
#
#   Rscript naive_bayes.R data=messages.csv alpha=0.5
#
# `data` is a UTF-8 CSV file with the columns `label` and `text`.
# parity/workflows/naive_bayes.py is the same workflow in Python, variable for variable.

# Setup ----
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
  alpha = 1,   # Laplace smoothing: added to the count of every word in every class
  seed = 1L,
  cloud = 60L, # words in a cloud
  stop_words = paste(
    "a am an and are as at be but by can d do for from had has have he her him his i if in is it",
    "ll m me my not of on or our re s she so t that the their them then there they this to ve was",
    "we were what when will with you your"
  )
))
if (!isTRUE(params$alpha > 0 && is.finite(params$alpha))) stop("alpha must be a number above 0")

# A word is a run of letters, marks and digits. Chinese, Japanese, Thai, Lao, Burmese and Khmer
# put no spaces between words, so each of their letters counts as one.
split_words <- function(texts) {
  unspaced <- "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff])"
  spaced <- gsub(unspaced, " \\1 ", tolower(texts), perl = TRUE)
  words <- strsplit(gsub("(*UTF)[^\\p{L}\\p{M}\\p{N}]+", " ", spaced, perl = TRUE), " ", fixed = TRUE)
  dropped <- c("", strsplit(params$stop_words, " ", fixed = TRUE)[[1]])
  lapply(words, function(found) found[!found %in% dropped])
}

# A row for each word, in order of first appearance, and a column for each class.
count_words <- function(words, labels) {
  found <- as.character(unlist(words))
  unclass(table(factor(found, unique(found)), rep(labels, lengths(words)), dnn = NULL))
}

smoothed <- function(counts, totals) {
  sweep(counts + params$alpha, 2, totals + params$alpha * nrow(counts), "/")
}

# A product of probabilities underflows on a long message, so their logarithms are added.
# Words that training never saw are passed over.
log_scores <- function(words, priors, probabilities) {
  logs <- log(probabilities)
  message <- factor(rep(seq_along(words), lengths(words)), seq_along(words))
  rows <- unname(split(match(unlist(words), rownames(logs)), message))
  score <- function(found) log(priors) + colSums(logs[found[!is.na(found)], , drop = FALSE])
  t(vapply(rows, score, priors))
}

# Equal products can have sums of logarithms that differ in their last bits. Those are ties too.
classify <- function(scores) {
  is_best <- scores >= apply(scores, 1, max) * (1 + 1e-14)
  ifelse(rowSums(is_best) > 1, "not classified", colnames(scores)[max.col(is_best, "first")])
}

commonest_by_class <- function(counts) {
  commonest <- function(class) {
    found <- setNames(counts[, class], rownames(counts))
    head(found[order(-found)], min(params$cloud, sum(found > 0)))
  }
  sapply(colnames(counts)[colSums(counts) > 0], commonest, simplify = FALSE)
}

# The truth comes first: swapped, recall would be reported as precision.
classification_report <- function(truth, predicted) {
  count <- function(labels) tabulate(factor(labels, levels(truth)), nlevels(truth))
  hits <- count(truth[truth == predicted])
  data.frame(precision = hits / pmax(count(predicted), 1), recall = hits / pmax(count(truth), 1),
             F1 = 2 * hits / pmax(count(predicted) + count(truth), 1), row.names = levels(truth))
}

# Classes ----
messages <- read.csv(params$data, colClasses = "character", na.strings = character(),
                     encoding = "UTF-8")
labels <- factor(messages$label)
print(table(labels))

# Split ----
set.seed(params$seed)
train_rows <- head(sample(length(labels)), round(0.8 * length(labels)))
train_labels <- labels[train_rows]
test_labels <- labels[-train_rows]

# Words ----
words <- split_words(messages$text)

# Vocabulary ----
word_counts <- count_words(words[train_rows], train_labels)
vocabulary <- rownames(word_counts)
if (length(vocabulary) == 0) stop("the training texts hold only stop words")
word_clouds <- commonest_by_class(word_counts)
print(lapply(word_clouds, head, 10))

# Probabilities ----
priors <- c(table(train_labels)) / length(train_labels)
word_probabilities <- smoothed(word_counts, colSums(word_counts))

# Predictions ----
log_joint <- log_scores(words, priors, word_probabilities)
predicted <- classify(log_joint)
test_predicted <- predicted[-train_rows]

# Scores ----
is_right <- predicted == labels
accuracy <- c(training = sum(is_right[train_rows]) / length(train_labels),
              held_out = sum(is_right[-train_rows]) / length(test_labels))
print(accuracy)
outcomes <- union(levels(labels), test_predicted)
confusion <- table(predicted = factor(test_predicted, outcomes), truth = factor(test_labels, outcomes))
print(confusion)
class_report <- classification_report(test_labels, test_predicted)
print(class_report)

# Mistakes ----
wrong_rows <- setdiff(which(!is_right), train_rows)
misclassified <- data.frame(label = messages$label[wrong_rows], predicted = predicted[wrong_rows],
                            text = messages$text[wrong_rows])
print(misclassified, right = FALSE)
mistake_clouds <- commonest_by_class(count_words(words[wrong_rows], labels[wrong_rows]))
print(lapply(mistake_clouds, head, 10))
