# Report what a call was given, what it returned and where it left the random stream.

new_trace <- function(name, fun) {
  list2env(list(name = name, fun = fun, seed_before = globalenv()$.Random.seed,
                warnings = character(), started = proc.time()[["elapsed"]]))
}

# The arguments under the names that R gave them, after dispatch and after matching by position
# and by abbreviation. Notes the classes that were dispatched on.
match_arguments <- function(trace, arguments) {
  fun <- trace$fun
  given <- names(arguments)
  first <- c(which(given == names(formals(fun))[1]), which(given == ""), 1)[1]
  trace$classes <- if (length(arguments)) .class2(arguments[[first]]) else character()
  methods <- lapply(c(trace$classes, "default"), utils::getS3method, f = sub(".*::", "", trace$name),
                    optional = TRUE, envir = if (is.primitive(fun)) baseenv() else environment(fun))
  call <- as.call(c(quote(f), structure(as.list(seq_along(arguments)), names = given)))
  method <- Find(is.function, c(methods, fun))
  if (!is.null(attr(method, "real"))) method <- attr(method, "real") # behind an audit's watcher
  matched <- if (!is.null(args(method))) tryCatch(as.list(match.call(args(method), call))[-1], error = function(error) NULL)
  if (is.null(given)) names(arguments) <- character(length(arguments))
  if (!is.null(names(matched))) names(arguments)[unlist(matched)] <- names(matched)
  arguments
}

report_call <- function(trace, arguments, line, ...) {
  seconds <- proc.time()[["elapsed"]] - trace$started
  matched <- arguments()
  fields <- c("name", "classes", "seed_before", "warnings", "obstacle", "written", "code", "file")
  send(c(list(event = "call", line = line, arguments = matched, seconds = seconds,
              seed_after = globalenv()$.Random.seed, ...),
         mget(fields, trace, ifnotfound = list(NULL))))
}

# `make` makes the call under withVisible(), and `arguments` gives its arguments afterwards.
# An error is reported, and then goes on its way.
trace_call <- function(trace, make, arguments, line = 0L) {
  finish <- function(...) report_call(trace, arguments, line, ...)
  result <- withCallingHandlers(
    make(),
    warning = function(warning) trace$warnings <- c(trace$warnings, conditionMessage(warning)),
    error = function(error) finish(error = conditionMessage(error))
  )
  finish(result = result$value)
  if (result$visible) result$value else invisible(result$value)
}
