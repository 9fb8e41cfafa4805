# Reduce a value to its data. Code, environments and a fit's copy of its input do not cross.

left_out <- list(
  train = c("trainingData", "modelInfo", "terms", "call", "times"),
  rpart = c("terms", "call", "functions", "model", "x"),
  randomForest = c("terms", "call")
)

opaque <- function(value) {
  text <- if (identical(class(value), "formula")) deparse(value, width.cutoff = 500) else ""
  if (isNamespaceLoaded("caret") && identical(value, caret::defaultSummary)) text <- "defaultSummary"
  structure(paste(text, collapse = " "), class = c("parity_opaque", class(value)))
}

plain <- function(value) {
  if (is.null(value)) return(NULL)
  if (inherits(value, "tokens_xptr")) value <- quanteda::as.tokens(value)
  if (isS4(value) && inherits(value, "Matrix") && !inherits(value, "dgCMatrix")) {
    value <- Reduce(methods::as, c("dMatrix", "generalMatrix", "CsparseMatrix"), value)
  }
  if (!typeof(value) %in% c("logical", "integer", "double", "complex", "character", "raw", "list", "S4")) {
    return(opaque(value))
  }
  attrs <- attributes(value)
  if (!is.null(attrs$row.names)) attrs$row.names <- .row_names_info(value, 0L)
  reduced <- lapply(attrs, plain)
  if (typeof(value) == "list") {
    attributes(value) <- NULL
    fields <- unlist(left_out[intersect(attrs$class, names(left_out))])
    value[attrs$names %in% fields] <- list(NULL)
    value <- lapply(value, plain)
  } else if (typeof(value) == "S4") {
    value <- list()
    names(reduced) <- sub("^(?!class$)", "@", names(reduced), perl = TRUE) # slots, such as `dim`
  } else if (is.null(attrs) || identical(reduced, attrs)) {
    return(value)
  }
  attributes(value) <- reduced
  value
}
