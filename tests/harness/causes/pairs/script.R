# One section for each cause. Each stands alone below this preamble, as do those of the two ports.
library(quanteda)

messages <- function(n) head(read.csv("messages.csv"), n)
words <- function(n) regmatches(tolower(messages(n)$text), gregexpr("[a-z]+", tolower(messages(n)$text)))
counts <- function(n) dfm(as.tokens(words(n)))
measures <- function(n) {
  text <- messages(n)$text
  count <- function(pattern) nchar(gsub(pattern, "", text))
  cbind(size = nchar(text), digits = count("[^0-9]"), capitals = count("[^A-Z]"), spaces = count("[^ ]"))
}

# transposed ----
shares <- apply(measures(12), 1, function(row) row / sum(row))

# one-based ----
spam_rows <- which(messages(100)$label == "spam")

# feature-order ----
term_counts <- counts(30)

# collation ----
first_words <- sort(unique(sub(" .*", "", messages(60)$text)))

# renamed-columns ----
tag_table <- data.frame(matrix(1:24, 4, dimnames = list(NULL, c("2day", "if", "@ann", "win-win", "free", "txt"))))

# factor-codes ----
classes <- factor(messages(100)$label)

# na-lost ----
ages <- read.csv(text = "age\n31\nNA\n45\n27\nNA\n52\n38\nNA\n64\n19\n23\nNA")$age

# undefined-values ----
frequent <- as.matrix(counts(40))[, c("to", "you", "the", "a")]
term_shares <- frequent / rowSums(frequent)

# csv-missing ----
replies <- read.csv(text = "id,reply\n1,yes\n2,None\n3,ok\n4,n/a\n5,\n6,later\n7,null\n8,no\n9,sure\n10,why")$reply

# encoding ----
texts <- messages(150)$text

# tokenizer ----
message_tokens <- tokens_tolower(tokens(messages(40)$text, remove_punct = TRUE))

# stop-words ----
content_words <- tokens_remove(as.tokens(words(40)), stopwords())

# stemmer ----
stems <- tokens_wordstem(as.tokens(words(200)))

# log-base ----
idf <- docfreq(counts(30), scheme = "inverse")

# idf-smoothing ----
weighted <- dfm_tfidf(counts(30))

# row-normalisation ----
proportions <- dfm_weight(counts(30), scheme = "prop")

# n-minus-one ----
standardised <- scale(measures(30))

# svd-sign ----
small_svd <- svd(as.matrix(counts(30)), nu = 4, nv = 4)
document_vectors <- small_svd$u %*% diag(apply(small_svd$v, 2, function(v) sign(v[which.max(abs(v))])))

# svd-rotation ----
term_svd <- svd(as.matrix(counts(150)), nu = 0, nv = 12)
term_vectors <- apply(term_svd$v, 2, function(v) v * sign(v[which.max(abs(v))]))

# positive-class ----
guess <- factor(ifelse(measures(200)[, "size"] > 70, "spam", "ham"))
confusion <- caret::confusionMatrix(guess, factor(messages(200)$label))
recall <- confusion$byClass[["Sensitivity"]]

# random-stream ----
set.seed(42)
held_out <- sample(200, 40)

# split-rounding ----
labels <- factor(messages(103)$label)
set.seed(7)
train_rows <- caret::createDataPartition(labels, p = 0.7, list = FALSE)

# tree-defaults ----
tree <- rpart::rpart(label ~ ., data.frame(label = messages(300)$label, measures(300)), xval = 0)

# votes ----
set.seed(3)
forest <- randomForest::randomForest(measures(200), factor(messages(200)$label), ntree = 25, nodesize = 10)
spam_share <- predict(forest, measures(260)[201:260, ], type = "prob")[, "spam"]

# class-prior ----
bag <- as.matrix(counts(60))[, c("to", "you", "the", "a", "your", "i")]
totals <- rowsum(bag, messages(60)$label) + 1
likelihood <- exp(bag %*% t(log(totals / rowSums(totals))))
posterior <- likelihood / rowSums(likelihood)

# rounding ----
rates <- measures(60)[, "size"] / 20
rounded_rates <- round(rates, 1)

# float32 ----
capital_share <- measures(30)[, "capitals"] / measures(30)[, "size"]

# last-bit ----
share_totals <- rowSums(measures(60) / 7)

# everyday ----
term_document <- t(as.matrix(dfm_tfidf(dfm_weight(counts(80), scheme = "prop"), force = TRUE)))
