# Reduce a value to its data. Code, environments and a fit's copy of its input do not cross.

left_out <- list(
  glm = c("qr", "effects", "model", "data", "x", "terms", "formula", "call"),
  svm = c("terms", "call"),
  textmodel_nb = "call",
  train = c("trainingData", "modelInfo", "terms", "call", "times"),
  rpart = c("terms", "call", "functions", "model", "x"),
  randomForest = c("terms", "call")
)

families <- c("binomial", "gaussian", "Gamma", "inverse.gaussian", "poisson", "quasi", "quasibinomial", "quasipoisson")

# caret's functions that cross by name, as settings of trainControl().
known_functions <- c("defaultSummary", "twoClassSummary", "best", "tolerance")

opaque <- function(value) {
  text <- if (identical(class(value), "formula")) deparse(value, width.cutoff = 500) else ""
  if (is.function(value) && isNamespaceLoaded("caret")) {
    real <- if (is.null(attr(value, "real"))) value else attr(value, "real") # behind an audit's watcher
    text <- c(Filter(function(name) identical(real, asNamespace("caret")[[name]]), known_functions), "")[1]
  }
  if (is.function(value)) for (name in families) if (identical(value, asNamespace("stats")[[name]])) text <- name
  structure(paste(text, collapse = " "), class = c("parity_opaque", class(value)))
}

plain <- function(value, depth = 0) {
  if (is.null(value)) return(NULL)
  if (depth > 100) return(structure("", class = c("parity_opaque", "list nested over 100 deep")))
  if (is.atomic(value) && is.null(attributes(value))) return(value)
  if (inherits(value, "tokens_xptr")) value <- quanteda::as.tokens(value)
  if (isS4(value) && inherits(value, "Matrix") && !inherits(value, "dgCMatrix")) {
    value <- Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), value)
  }
  if (!typeof(value) %in% c("logical", "integer", "double", "complex", "character", "raw", "list", "S4")) {
    return(opaque(value))
  }
  attrs <- attributes(value)
  if (!is.null(attrs$row.names)) attrs$row.names <- .row_names_info(value, 0L)
  reduced <- lapply(attrs, plain, depth + 1)
  if (typeof(value) == "list") {
    attributes(value) <- NULL
    fields <- unlist(left_out[intersect(attrs$class, names(left_out))])
    sizes <- lapply(value[attrs$names == "trainingData"], dim)
    # Only its terms tell which of an svm's variables were logical.
    kinds <- if ("svm.formula" %in% attrs$class) lapply(value[attrs$names == "terms"], attr, "dataClasses")
    value[attrs$names %in% fields] <- list(NULL)
    if (length(kinds)) value[attrs$names == "terms"] <- kinds
    if ("train" %in% attrs$class) value[attrs$names == "trainingData"] <- sizes
    value <- lapply(value, plain, depth + 1)
  } else if (typeof(value) == "S4") {
    value <- list()
    names(reduced) <- sub("^(?!class$)", "@", names(reduced), perl = TRUE) # slots, such as `dim`
  } else if (identical(reduced, attrs)) {
    return(value)
  }
  attributes(value) <- reduced
  value
}
