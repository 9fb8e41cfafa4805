# A spam filter: TF-IDF of the commonest words, then a decision tree.
library(quanteda)
library(rpart)
library(caret)

messages <- read.csv("../../parity/workflows/messages.csv")
labels <- factor(messages$label)

set.seed(2024)
train.rows <- createDataPartition(labels, p = 0.7, list = FALSE)

words <- tokens(messages$text, remove_punct = TRUE)
words <- tokens_remove(tokens_tolower(words), stopwords())
counts <- dfm_trim(dfm(words), min_docfreq = 5)
tfidf <- dfm_tfidf(counts)

features <- as.data.frame(as.matrix(tfidf))
names(features) <- make.names(names(features), unique = TRUE)
training <- cbind(Label = labels, features)[train.rows, ]
tree <- rpart(Label ~ ., data = training)

predicted <- predict(tree, features[-train.rows, ], type = "class")
confusion <- confusionMatrix(predicted, labels[-train.rows], positive = "spam")
print(confusion$table)
