# Answer requests until the parent goes away. Messages are in R's own serialisation format.

open_file <- file # as it is before a script's files are protected

# A pipe is open only while a message passes, so a script cannot close it by accident.
with_pipe <- function(variable, mode, use) {
  connection <- open_file(Sys.getenv(variable), mode, raw = TRUE)
  on.exit(close(connection))
  use(connection)
}

send <- function(message) {
  flush(stdout())
  message <- plain(message)
  with_pipe("PARITY_REPLIES", "wb", function(pipe) serialize(message, pipe, xdr = FALSE, version = 2))
}

# Make a call that was sent from Python; those named in `traced` are reported as they are made.
resolve <- function(value, traced = NULL) {
  if (!inherits(value, "parity_call")) return(value)
  arguments <- lapply(value$arguments, resolve, traced)
  parts <- lapply(strsplit(value$name, "::", fixed = TRUE)[[1]], as.name)
  head <- if (length(parts) == 2) as.call(c(quote(`::`), parts)) else parts[[1]]
  # Arguments are bound to names: a function that keeps its call would deparse the values in full.
  symbols <- sprintf("argument%d", seq_along(arguments))
  frame <- list2env(structure(arguments, names = symbols), parent = globalenv())
  # A formula belongs where its call is made: that is where a model looks for its `weights`.
  for (name in symbols) if (inherits(frame[[name]], "formula")) environment(frame[[name]]) <- frame
  call <- as.call(c(head, structure(lapply(symbols, as.name), names = names(arguments))))
  if (!value$name %in% traced) return(eval(call, frame))
  trace <- new_trace(value$name, eval(head))
  trace_call(trace, function() withVisible(eval(call, frame)),
             function() match_arguments(trace, arguments))
}

operations <- list(
  call = function(call, traced = NULL) {
    value <- suppressMessages(suppressWarnings(resolve(call, traced)))
    if (is.null(traced)) value # a trace has reported it
  },
  eval = function(code, values) {
    suppressMessages(suppressWarnings(
      eval(parse(text = code, encoding = "UTF-8"), lapply(values, resolve), globalenv())
    ))
  },
  record = function(...) record_script(...)
)

serve <- function() {
  options(warn = 1, device = function(...) grDevices::pdf(NULL))
  # Under C.UTF-8, ICU picks en_US_POSIX, whose word rules no desktop has.
  setHook(packageEvent("stringi", "onLoad"), function(...) {
    if (stringi::stri_locale_get() == "en_US_POSIX") suppressMessages(stringi::stri_locale_set("en_US"))
  })
  send(list(event = "ready"))
  repeat {
    request <- with_pipe("PARITY_REQUESTS", "rb", unserialize)
    send(tryCatch(
      list(event = "value", value = do.call(operations[[request$operation]], request$arguments)),
      error = function(error) list(event = "error", message = conditionMessage(error))
    ))
  }
}
