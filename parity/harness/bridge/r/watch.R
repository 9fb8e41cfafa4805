# For an audit: report each call that a script makes to a twinned function, and name the calls it
# makes to the other functions of the ported packages.

# With a formula, R evaluates these among the columns of `data`, so they must reach it as they were
# written. quanteda and glmnet take no formula.
among_columns <- c("weights", "subset", "offset", "etastart", "mustart")
# And quanteda evaluates these among the docvars of `x`.
among_docvars <- c("subset", "groups", "by")

# They compute nothing: they describe an object, or hand over what it holds.
readers <- paste0("quanteda::", c("is.corpus", "is.tokens", "is.dfm", "is.dictionary", "meta", "texts", "concatenator"))
# A picture is no result.
painters <- c("randomForest::varImpPlot", "rpart::plotcp", "caret::featurePlot")
# quanteda's options that change no result.
harmless_options <- "^(verbose|threads|print_.*)$"

line_of <- function(call) {
  span <- attr(call, "srcref")
  if (identical(attr(span, "srcfile")$filename, run$script)) span[[1]] else run$line
}

watcher <- function(package, name) {
  fun <- tryCatch(getExportedValue(package, name), error = function(error) NULL)
  full <- paste0(package, "::", name)
  is_own <- exists(name, asNamespace(package), inherits = FALSE)
  if (!is.function(fun) || isS4(fun) || !(is_own || full %in% run$twinned)) return(NULL)
  head <- real_function(package, name)
  structure(real = fun, function(...) {
    call <- sys.call()
    line <- line_of(call)
    attr(call, "srcref") <- NULL
    own_head <- call[[1]]
    call[[1]] <- head
    caller <- parent.frame()
    last <- NULL
    # In `f(x) <- value`, x and the value are in no variable that the call could name.
    if (length(call) > 1 && identical(call[[2]], quote(`*tmp*`))) {
      caller <- new.env(parent = caller)
      if (endsWith(name, "<-")) last <- list(substitute(list(...))[[...length() + 1]])
      for (i in c(1, if (endsWith(name, "<-")) ...length())) {
        assign(sprintf("..held%d", i), ...elt(i), caller)
        call[[i + 1]] <- as.name(sprintf("..held%d", i))
      }
    }
    if (run$depth > 0 || !identical(Sys.getpid(), run$pid)) return(eval(call, caller))
    if (full %in% run$twinned) return(watch_call(full, fun, call, caller, line, own_head, last))
    if (full %in% readers) {
      note_reader(paste0(name, "()"))
    } else if (full %in% painters) {
      note("outside", sprintf("%s() only draws a picture, and was not replayed.", name))
    } else if (full != "quanteda::quanteda_options" || !all(grepl(harmless_options, setdiff(names(call), "")))) {
      send(list(event = "untwinned", name = full, line = line))
    }
    eval(call, caller)
  })
}

# It is on the search path, since topfeatures() looks for its groups from within quanteda.
deferred_argument <- function(number) {
  scope <- parent.frame()
  run$deferred[[number]](scope)
}

# Which of a call's arguments R matches to one of the `wanted` names.
matching <- function(name, fun, given, wanted) {
  if (name == "quanteda::tokens_sample") fun <- getExportedValue("quanteda", "dfm_sample") # which names them
  numbered <- as.call(c(quote(f), structure(as.list(seq_along(given)), names = given)))
  matched <- tryCatch(as.list(match.call(fun, numbered))[-1], error = function(error) NULL)
  seq_along(given) %in% unlist(matched[names(matched) %in% wanted])
}

# A model keeps its call, which update() and step() make again. It must hold the script's own code.
with_own_call <- function(value, head, own_head, code) {
  if (!is.list(value) || !"call" %in% attr(value, "names") || !is.call(.subset2(value, "call"))) return(value)
  call <- do.call(substitute, list(value$call, code))
  if (identical(call[[1]], head)) call[[1]] <- own_head
  value$call <- call
  if (inherits(value, "cv.glmnet")) value$glmnet.fit <- with_own_call(value$glmnet.fit, head, own_head, code)
  value
}

# What substitute() would have found behind `..1`, had the watcher not been in between.
behind_dots <- function(code, caller) {
  if (!is.name(code) || !grepl("^[.][.][0-9]+$", as.character(code))) return(code)
  eval(quote(substitute(list(...))), caller)[[1 + as.integer(substring(as.character(code), 3))]]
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
# `last` holds the code of a replacement's value.
watch_call <- function(name, fun, call, caller, line, own_head, last = NULL) {
  call <- match.call(function(...) NULL, call, envir = caller)
  written <- as.list(call)[-1]
  given <- if (is.null(names(written))) character(length(written)) else names(written)
  package <- sub("::.*", "", name)
  in_docvars <- matching(name, fun, given, if (package == "quanteda") among_docvars)
  in_columns <- matching(name, fun, given, if (!package %in% c("quanteda", "glmnet")) among_columns)
  written[in_docvars] <- lapply(written[in_docvars], behind_dots, caller)
  trace <- new_trace(name, fun)
  values <- vector("list", length(written))
  forced <- logical(length(written))
  frame <- new.env(parent = caller)
  deferred <- run$deferred
  on.exit(run$deferred <- deferred)

  force_argument <- function(i, value = eval(written[[i]], caller)) {
    stream <- globalenv()$.Random.seed
    started <- proc.time()[["elapsed"]]
    warnings <- trace$warnings
    at_depth(0, value)
    trace$warnings <- warnings # an argument's are not the call's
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
    # Such code is evaluated once, where quanteda chooses to; a name there may be a docvar's.
    if (in_docvars[i] && is.call(written[[i]])) {
      run$deferred <- c(run$deferred, function(scope) force_argument(i, eval(written[[i]], scope)))
      return(base::call(".parity_argument", length(run$deferred)))
    }
    symbol <- if (is.name(written[[i]]) && !startsWith(as.character(written[[i]]), "..")) {
      as.character(written[[i]])
    } else {
      sprintf(".argument%d", i)
    }
    if (exists(symbol, frame, inherits = FALSE) && !in_docvars[i]) symbol <- sprintf(".argument%d", i)
    delayedAssign(symbol, force_argument(i), assign.env = frame)
    as.name(symbol)
  }
  for (i in seq_along(written)) {
    if (!is.language(written[[i]]) && !is.object(written[[i]]) && length(written[[i]]) < 2) {
      values[i] <- written[i]
      forced[i] <- TRUE
    } else if (nzchar(as.character(written[i])[1]) && !in_columns[i]) {
      call[[i + 1]] <- local({
        own <- i
        defer(own)
      })
    }
  }
  arguments <- function() {
    for (i in which(in_columns & !forced)) {
      data <- Find(is.data.frame, values)
      values[i] <- list(if (is.name(written[[i]])) tryCatch(eval(written[[i]], data, caller), error = function(error) written[[i]]) else written[[i]])
      forced[i] <- TRUE
    }
    docvars <- if (any(in_docvars)) attr(Find(function(value) !is.null(attr(value, "docvars")), values), "docvars")
    for (i in which(in_docvars & !forced & vapply(written, is.name, NA))) {
      field <- as.character(written[[i]])
      forced[i] <- TRUE
      values[i] <- list(if (field %in% names(docvars)) structure(docvars[[field]], parity_docvar = field) else get0(field, globalenv()))
    }
    # Unasked-for arguments hold their places while the others are matched to their names.
    matched <- match_arguments(trace, structure(values, names = given))
    scopes <- lapply(in_docvars, function(is_among) if (is_among) names(docvars))
    spelt <- replace(written, length(written)[length(last)], last)
    describe_arguments(trace, structure(spelt, names = names(matched))[forced], caller, scopes[forced])
    if (name == "utils::read.csv") with_file(trace, matched[forced]) else matched[forced]
  }
  run$assumed_encoding <- NULL
  make <- function() {
    result <- at_depth(1, withVisible(eval(call, frame)))
    code <- structure(written, names = sprintf(".argument%d", seq_along(written)))
    replace(result, "value", list(with_own_call(result$value, call[[1]], own_head, code)))
  }
  trace_call(trace, make, arguments, line)
}
