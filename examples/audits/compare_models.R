# One label against the rest: three models on the same resamples, judged by ROC.
library(caret)
library(quanteda)

args = commandArgs(trailingOnly = TRUE)
df = read.csv(sub("^data=", "", args[1]), stringsAsFactors = FALSE)
df$target = factor(ifelse(df$label %in% unique(df$label)[1:2], "yes", "no"), levels = c("yes", "no"))

# Features ----
dtm = dfm(tokens(df$text, what = "fastestword"))
dtm = dfm_keep(dtm, names(topfeatures(dtm, 40, scheme = "docfreq")), valuetype = "fixed")
X = convert(dfm_weight(dtm, "logcount"), to = "matrix")
colnames(X) = make.names(paste0("w_", colnames(X)), unique = TRUE)

# Split ----
set.seed(7)
inTrain = createDataPartition(df$target, p = 0.75, list = FALSE)[, 1]
ctrl = trainControl(method = "LGOCV", number = 4, p = 0.8, classProbs = TRUE, sampling = "down",
                    summaryFunction = twoClassSummary, selectionFunction = "oneSE",
                    savePredictions = "final", search = "random")

# Models ----
fits = list()
for (m in c("rpart", "glmnet", "glm")) {
  set.seed(11)
  fits[[m]] = train(X[inTrain, ], df$target[inTrain], method = m, metric = "ROC", trControl = ctrl,
                    preProcess = c("center", "scale"), tuneLength = 3)
}
results = resamples(fits)
summary(results)

# Held-out rows ----
probs = predict(fits$glmnet, X[-inTrain, ], type = "prob")
confusionMatrix(predict(fits$rpart, X[-inTrain, ]), df$target[-inTrain], positive = "yes", mode = "prec_recall")
