# Answer requests until the parent goes away. Messages are in R's own serialisation format.

# A pipe is open only while a message passes, so a script cannot close it by accident.
with_pipe <- function(variable, mode, use) {
  connection <- file(Sys.getenv(variable), mode, raw = TRUE)
  on.exit(close(connection))
  use(connection)
}

send <- function(message) {
  message <- plain(message)
  with_pipe("PARITY_REPLIES", "wb", function(pipe) serialize(message, pipe, xdr = FALSE, version = 2))
}

# Arguments are bound to names first: a call that held the values would be deparsed in full
# by functions that keep their call.
call_function <- function(name, arguments) {
  parts <- strsplit(name, "::", fixed = TRUE)[[1]]
  fun <- if (length(parts) == 2) call("::", as.name(parts[1]), as.name(parts[2])) else as.name(name)
  symbols <- sprintf("argument%d", seq_along(arguments))
  frame <- list2env(structure(lapply(arguments, resolve), names = symbols), parent = globalenv())
  eval(as.call(c(fun, structure(lapply(symbols, as.name), names = names(arguments)))), frame)
}

resolve <- function(value) {
  if (inherits(value, "parity_call")) call_function(value$name, value$arguments) else value
}

operations <- list(
  call = function(call) suppressMessages(suppressWarnings(resolve(call))),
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
