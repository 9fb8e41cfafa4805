# How a script wrote the arguments of a call, from which the Python call is suggested.

# "" for a constant; otherwise the variable's name, or "?" for any other expression.
how_written <- function(code) {
  if (!is.language(code)) return(if (length(code) > 1 || is.object(code)) "?" else "")
  if (all(all.vars(code) %in% c("T", "F")) && all(all.names(code) %in% c("T", "F", "c", ":", "-", "list"))) return("")
  if (is.name(code)) as.character(code) else "?"
}

# Code as nested lists, with NULL for a part that is data. `docvars` are the names that mean docvars.
code_tree <- function(code, caller, docvars = NULL) {
  if (is.name(code)) {
    name <- as.character(code)
    return(if (name %in% docvars) list(docvar = name) else list(variable = name))
  }
  if (!is.call(code)) return(if (is.atomic(code) && length(code) == 1 && !is.object(code)) list(constant = code))
  head <- code[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) head <- head[[3]]
  if (!is.name(head) || identical(head, quote(`function`))) return(NULL)
  tree <- list(call = as.character(head), arguments = lapply(as.list(code)[-1], code_tree, caller, docvars))
  # What `$` is in Python depends on what it is applied to.
  if (tree$call == "$" && is.name(code[[2]])) {
    tree$classes <- tryCatch(class(get0(as.character(code[[2]]), caller)), error = function(error) NULL)
  }
  tree
}

describe_arguments <- function(trace, written, caller, docvars = vector("list", length(written))) {
  trace$written <- vapply(written, how_written, "")
  trace$code <- unname(Map(function(code, names) code_tree(code, caller, names), written, docvars))
}
