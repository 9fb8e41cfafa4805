# Note what a call was given, what it returned and where it left the random stream.

dispatched <- function(name, fun, arguments) {
  given <- names(arguments)
  first <- if (is.null(given)) 1 else c(which(given == names(formals(fun))[1]), which(given == ""), 1)[1]
  classes <- if (length(arguments)) .class2(arguments[[first]]) else character()
  for (class in c(classes, "default")) {
    method <- utils::getS3method(name, class, optional = TRUE, envir = environment(fun))
    if (!is.null(method)) return(list(fun = method, classes = classes))
  }
  list(fun = fun, classes = classes)
}

# The name that R gives each argument, after matching by position and by abbreviation.
matched_names <- function(fun, arguments) {
  call <- as.call(c(quote(f), structure(as.list(seq_along(arguments)), names = names(arguments))))
  matched <- as.list(match.call(args(fun), call))[-1]
  names <- character(length(arguments))
  if (!is.null(names(matched))) names[unlist(matched)] <- names(matched)
  names
}

# `run` makes the call and `report` takes the note. An error is noted, and then goes on its way.
trace_call <- function(name, fun, arguments, run, report) {
  target <- dispatched(sub(".*::", "", name), fun, arguments)
  names(arguments) <- matched_names(target$fun, arguments)
  note <- list(name = name, classes = target$classes, arguments = arguments,
               seed_before = globalenv()$.Random.seed, warnings = character())
  started <- proc.time()[["elapsed"]]
  finish <- function(...) {
    seconds <- proc.time()[["elapsed"]] - started
    report(c(note, list(..., seed_after = globalenv()$.Random.seed, seconds = seconds)))
  }
  result <- withCallingHandlers(
    withVisible(run()),
    warning = function(warning) note$warnings <<- c(note$warnings, conditionMessage(warning)),
    error = function(error) finish(error = conditionMessage(error))
  )
  finish(result = result$value)
  if (result$visible) result$value else invisible(result$value)
}
