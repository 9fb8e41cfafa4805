# A lasso for the six commonest labels, in quanteda 4's piped style.
library(quanteda)
library(glmnet)

path <- sub("^data=", "", commandArgs(trailingOnly = TRUE))
texts <- corpus(read.csv(path), text_field = "text")

commonest <- names(head(sort(table(texts$label), decreasing = TRUE), 6))
set.seed(2024)
texts <- texts |>
  corpus_subset(label %in% commonest) |>
  corpus_sample()
docvars(texts, "held_out") <- seq_len(ndoc(texts)) %% 5 == 0

counts <- texts |>
  tokens(remove_punct = TRUE, remove_numbers = TRUE) |>
  tokens_remove(c(stopwords("en"), stopwords("de"))) |>
  tokens_ngrams(n = 1:2) |>
  dfm()
training <- counts |>
  dfm_subset(!held_out) |>
  dfm_trim(min_docfreq = 4)
testing <- counts |>
  dfm_subset(held_out) |>
  dfm_match(featnames(training))

lasso <- cv.glmnet(training, training$label, family = "multinomial", type.measure = "class",
                   nfolds = 5, nlambda = 30, lambda.min.ratio = 0.03)
weights <- coef(lasso, s = "lambda.1se")
predicted <- predict(lasso, testing, s = "lambda.min", type = "class")

labels <- sort(commonest)
caret::confusionMatrix(table(factor(predicted, labels), factor(testing$label, labels)), mode = "everything")
