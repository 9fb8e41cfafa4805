# The values that a variable takes within one statement, such as a loop over folds.
# Python's nth checkpoint of a name is compared with the nth of them.

history_iterations <- 200
history_bytes <- 200e6

start_history <- function() list2env(list(history = list(), history_size = 0, followed = FALSE), run)

remember <- function(name) {
  value <- get(name, globalenv())
  if (run$history_size <= history_bytes) {
    run$history_size <- run$history_size + as.numeric(utils::object.size(value))
    run$history[[name]] <- c(run$history[[name]], list(value))
  }
  invisible(value)
}

# Code in braces that say where it is in the script. Without that, a call in other new braces, or in
# a loop that R compiles, does not know its line.
braced <- function(span, ...) {
  structure(as.call(list(quote(`{`), ...)), srcref = if (!is.null(span)) rep(list(span), 1 + ...length()))
}

remembering <- function(code, span = NULL) {
  if (!is.null(plain_target(code))) return(braced(span, code, as.call(list(remember, plain_target(code)))))
  spans <- if (head_of(code) == "{") attr(code, "srcref")
  parts <- switch(head_of(code), "{" = seq_along(code)[-1], "if" = seq_along(code)[-(1:2)])
  for (i in parts) if (is.call(code[[i]])) code[[i]] <- remembering(code[[i]], if (is.null(spans)) span else spans[[i]])
  code
}

with_history <- function(code) {
  if (head_of(code) %in% c("{", "if")) return(remembering(code))
  if (head_of(code) != "for") return(code)
  items <- eval(code[[3]], globalenv())
  code[[3]] <- call("quote", items)
  run$followed <- length(items) <= history_iterations && is.call(code[[4]])
  if (run$followed) code[[4]] <- remembering(code[[4]])
  code
}

history_of <- function(name, last) {
  values <- if (run$history_size <= history_bytes) run$history[[name]]
  if (length(values) && identical(values[[length(values)]], last)) values else c(values, list(last))
}

assigned_in_loops <- function(code, in_loop = FALSE) {
  if (!is.call(code) || head_of(code) == "function") return(NULL)
  in_loop <- in_loop || head_of(code) %in% c("for", "while", "repeat")
  c(if (in_loop) plain_target(code), unlist(lapply(inner_calls(code), assigned_in_loops, in_loop)))
}

# Whether every assignment that this statement made to `name` is in its history.
is_counted <- function(name, code) {
  if (run$history_size > history_bytes && name %in% names(run$history)) return(FALSE)
  !name %in% assigned_in_loops(if (run$followed) code[[4]] else code)
}
