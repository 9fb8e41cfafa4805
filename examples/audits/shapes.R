# Trees and forests on a table of numbers and factors, in the tidyverse's style.
library(dplyr)
library(quanteda)
library(randomForest)
library(rpart)

set.seed(123)
messages <- commandArgs(trailingOnly = TRUE) %>%
  sub("^data=", "", .) %>%
  read.csv() %>%
  filter(label %in% unique(label)[1:5]) %>%
  slice_sample(n = 1500)

words <- messages$text %>% tokens(remove_punct = TRUE) %>% tokens_tolower()
common <- words %>% dfm() %>% dfm_sort() %>% .[, 1:25] %>% convert(to = "matrix")

shapes <- messages %>%
  transmute(
    label = factor(label),
    characters = nchar(text),
    words = ntoken(words),
    ending = factor(ifelse(grepl("[.?!]$", text), sub(".*(.)$", "\\1", text), "other")),
    start = factor(utf8ToInt(paste(substr(text, 1, 1), collapse = "")) %% 6),
    size = cut(characters, 4, ordered_result = TRUE)
  ) %>%
  bind_cols(as.data.frame(unname(common)))
held_out <- shapes %>% slice(seq(1, n(), by = 4))
training <- shapes %>% slice(-seq(1, n(), by = 4))

# Classes ----
tree <- rpart(label ~ ., training, cp = 0.005)
forest <- randomForest(select(training, -label), training$label, ntree = 100, importance = TRUE,
                       xtest = select(held_out, -label), ytest = held_out$label)
print(forest)
varImpPlot(forest)

# Numbers ----
length_tree <- rpart(characters ~ label + words + ending, training)
length_forest <- randomForest(characters ~ label + words + ending, training, ntree = 50)
errors <- tibble(
  tree = predict(prune(length_tree, cp = 0.02), held_out) - held_out$characters,
  forest = predict(length_forest, held_out) - held_out$characters
)
errors %>% summarise(across(everything(), ~ sqrt(mean(.x^2))))
