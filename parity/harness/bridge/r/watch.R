# For an audit: report each call that a script makes to a twinned function, and name the calls it
# makes to the other functions of the ported packages.

# R evaluates these among the columns of `data`, so they must reach it as they were written.
unevaluated <- c("weights", "subset")

watcher <- function(package, name) {
  fun <- tryCatch(getExportedValue(package, name), error = function(error) NULL)
  full <- paste0(package, "::", name)
  is_own <- exists(name, asNamespace(package), inherits = FALSE)
  if (!is.function(fun) || isS4(fun) || !(is_own || full %in% run$twinned)) return(NULL)
  head <- real_function(package, name)
  structure(real = fun, function(...) {
    call <- sys.call()
    span <- attr(call, "srcref")
    line <- if (identical(attr(span, "srcfile")$filename, run$script)) span[[1]] else run$line
    attr(call, "srcref") <- NULL
    call[[1]] <- head
    if (run$depth > 0 || !identical(Sys.getpid(), run$pid)) return(eval(call, parent.frame()))
    if (full %in% run$twinned) return(watch_call(full, fun, call, parent.frame(), line))
    send(list(event = "untwinned", name = full, line = line))
    eval(call, parent.frame())
  })
}

# "" for a constant; otherwise the variable's name, or "?" for any other expression.
how_written <- function(code) {
  if (!is.language(code)) return(if (length(code) > 1) "?" else "")
  if (all(all.vars(code) %in% c("T", "F")) && all(all.names(code) %in% c("T", "F", "c", ":", "-", "list"))) return("")
  if (is.name(code)) as.character(code) else "?"
}

# The file may be gone or changed by the time that the call is replayed, so its bytes go along.
with_file <- function(trace, arguments) {
  path <- arguments[["file"]]
  if (is.character(path) && utils::file_test("-f", path <- in_scratch(path, reading = TRUE))) {
    trace$file <- readBin(path, "raw", file.size(path))
  } else if (!is.null(path)) {
    trace$obstacle <- "it reads from a connection or a URL, not from a file"
  }
  c(arguments, fileEncoding = run$assumed_encoding)
}

at_depth <- function(depth, value) {
  previous <- run$depth
  run$depth <- depth
  on.exit(run$depth <- previous)
  value
}

# Arguments stay lazy, since one that draws would otherwise move the random stream. Each becomes a
# promise that keeps its value; those that R never asks for played no part and are left out.
watch_call <- function(name, fun, call, caller, line) {
  call <- match.call(function(...) NULL, call, envir = caller)
  written <- as.list(call)[-1]
  given <- if (is.null(names(written))) character(length(written)) else names(written)
  trace <- new_trace(name, fun)
  values <- vector("list", length(written))
  forced <- logical(length(written))
  frame <- new.env(parent = caller)

  force_argument <- function(i) {
    stream <- globalenv()$.Random.seed
    started <- proc.time()[["elapsed"]]
    value <- at_depth(0, eval(written[[i]], caller))
    trace$started <- trace$started + proc.time()[["elapsed"]] - started
    if (identical(stream, trace$seed_before)) {
      trace$seed_before <- globalenv()$.Random.seed
    } else if (!identical(stream, globalenv()$.Random.seed)) {
      trace$obstacle <- "an argument draws random numbers part-way through the call; assign it to a variable first"
    }
    values[i] <<- list(value)
    forced[i] <<- TRUE
    value
  }
  defer <- function(i) {
    symbol <- if (is.name(written[[i]]) && !startsWith(as.character(written[[i]]), "..")) {
      as.character(written[[i]])
    } else {
      sprintf(".argument%d", i)
    }
    if (exists(symbol, frame, inherits = FALSE)) symbol <- sprintf(".argument%d", i)
    delayedAssign(symbol, force_argument(i), assign.env = frame)
    as.name(symbol)
  }
  for (i in seq_along(written)) {
    if (!is.language(written[[i]]) && !is.object(written[[i]]) && length(written[[i]]) < 2) {
      values[i] <- written[i]
      forced[i] <- TRUE
    } else if (nzchar(as.character(written[i])[1]) && !given[i] %in% unevaluated) {
      call[[i + 1]] <- local({
        own <- i
        defer(own)
      })
    }
  }
  arguments <- function() {
    for (i in which(given %in% unevaluated & !forced)) {
      data <- Find(is.data.frame, values)
      values[i] <- list(if (is.name(written[[i]])) tryCatch(eval(written[[i]], data, caller), error = function(error) written[[i]]) else written[[i]])
      forced[i] <- TRUE
    }
    # Unasked-for arguments hold their places while the others are matched to their names.
    matched <- match_arguments(trace, structure(values, names = given))
    trace$written <- structure(vapply(written, how_written, ""), names = names(matched))[forced]
    if (name == "utils::read.csv") with_file(trace, matched[forced]) else matched[forced]
  }
  run$assumed_encoding <- NULL
  trace_call(trace, function() at_depth(1, withVisible(eval(call, frame))), arguments, line)
}
