## Support vector machines on pairs of letters, which need no spaces between words.
## Written the older way: dotted names, small functions, and no library() calls.

data.path <- sub("^data=", "", commandArgs(trailingOnly=TRUE))
all.rows <- read.csv(data.path)
all.rows <- all.rows[all.rows$label %in% unique(all.rows$label)[1:3], ]
all.rows$label <- as.factor(all.rows$label)

count.pairs <- function(text) {
    chars <- quanteda::tokens(text, what="character", remove_punct=T)
    quanteda::dfm(quanteda::tokens_ngrams(chars, n=2, concatenator=""))
}

set.seed(42, sample.kind="Rounding")
picked <- sample(nrow(all.rows), min(nrow(all.rows), 800))
train.idx <- picked[seq_along(picked) %% 4 != 0]
test.idx <- setdiff(picked, train.idx)

train.dfm <- quanteda::dfm_trim(count.pairs(all.rows$text[train.idx]), min_docfreq=0.03, docfreq_type="prop")
test.dfm <- quanteda::dfm_match(count.pairs(all.rows$text[test.idx]), quanteda::featnames(train.dfm))
train.x <- as.matrix(train.dfm)
test.x <- as.matrix(test.dfm)

accuracy <- sapply(c("linear", "radial"), function(k) {
    svm.fit <- e1071::svm(train.x, all.rows$label[train.idx], kernel=k, cost=2)
    mean(predict(svm.fit, test.x) == all.rows$label[test.idx])
})
print(accuracy)
