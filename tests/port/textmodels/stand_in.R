# Stands in for quanteda.textmodels. It computes nothing, and gives back that package's answers.

recorded <- function() jsonlite::fromJSON(Sys.getenv("RECORDED_ANSWERS"), simplifyDataFrame = FALSE)

case_of <- function(smooth, prior, distribution) {
  Find(function(case) case$smooth == smooth && case$prior == prior && case$distribution == distribution,
       recorded()$cases)
}

doubles <- function(hex, ...) matrix(as.numeric(hex), nrow(hex), dimnames = list(...))

textmodel_nb <- function(x, y, smooth = 1, prior = "uniform", distribution = "multinomial") {
  case <- case_of(smooth, prior, distribution)
  structure(
    list(call = match.call(), x = x, y = factor(y), distribution = distribution, smooth = smooth,
         priors = structure(as.numeric(case$priors), names = case$classes),
         param = doubles(case$param, case$classes, recorded()$features)),
    prior = prior, class = c("textmodel_nb", "textmodel", "list")
  )
}

predict.textmodel_nb <- function(object, newdata = NULL, type = "class", force = FALSE, ...) {
  case <- case_of(object$smooth, attr(object, "prior"), object$distribution)
  if (type == "probability") return(doubles(case$probability, rownames(newdata), case$classes))
  structure(factor(case$predicted, case$classes), names = rownames(newdata))
}

coef.textmodel_nb <- function(object, ...) t(object$param)
