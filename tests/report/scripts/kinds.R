# Data ----
messages <- read.delim(sub("data=", "", commandArgs(TRUE)), quote = "")
labels <- factor(messages$label)
sizes <- messages$size
words <- strsplit(messages$text, " ")
word_counts <- lapply(split(words, labels), function(texts) c(table(unlist(texts))))
by_label <- lapply(split(sizes, labels), function(x) x[1] + 0.5)
for (name in levels(labels)) assign(name, sizes[1])
tiny <- c(1, NA, 735199)

# Features ----
weights <- outer(sizes, 1:20)
colnames(weights) <- paste0("canary", 1:20)
decomposed <- svd(diag(6:1))

# Models ----
tree <- rpart::rpart(y ~ ., data.frame(y = labels, canary_size = sizes %% 3 + (sizes > 735140)),
                     xval = 0)
predicted <- rev(labels)
guesses <- labels
confusion <- table(predicted, labels)
confusions <- list(first = confusion, second = table(labels, labels))
scores <- data.frame(model = levels(labels), accuracy = c(0.7351, 0.5), F1 = c(0.25, 0.75))
forgotten <- "canary"
print(messages)
