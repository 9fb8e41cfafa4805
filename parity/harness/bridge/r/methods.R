# For an audit: quanteda's methods of R's own functions, such as `[` and rbind(). Standing in for
# those functions would touch every value in a script, so a hook goes at the start of each method.

# By generic, the name that a call is reported under.
replayed_methods <- c(
  "[" = "base::[", as.matrix = "base::as.matrix", as.data.frame = "base::as.data.frame",
  rbind = "base::rbind", cbind = "base::cbind", head = "utils::head", tail = "utils::tail",
  "$<-" = "quanteda::docvars<-", "names<-" = "quanteda::docnames<-", "rownames<-" = "quanteda::docnames<-",
  colSums = "quanteda::colSums", rowSums = "quanteda::rowSums",
  colMeans = "quanteda::colMeans", rowMeans = "quanteda::rowMeans"
)
untwinned_methods <- c("c", "+")
reading_methods <- c("$", "[[", "as.character", "as.list", "unlist", "lengths")
algebra_methods <- c("t", "Arith", "Compare")

# Each call sends a whole corpus or dfm, and a loop may take its rows one at a time.
calls_per_line <- 200

# They call a method only because the script told them to.
relays <- mget(c("rbind", "cbind", "do.call", "lapply", "sapply", "vapply", "mapply", "Map", "Reduce"), baseenv())

note_reader <- function(name) {
  note("outside", sprintf("%s only reads what an object holds, and was not replayed.", name))
}

watch_methods <- function() {
  run$twinned <- setdiff(run$twinned, grep("^quanteda::", replayed_methods, value = TRUE, invert = TRUE))
  run$method_calls <- new.env()
  run$given_up <- character()
  if (isNamespaceLoaded("quanteda")) hook_methods() else setHook(packageEvent("quanteda", "onLoad"), hook_methods)
}

hook_methods <- function(...) {
  space <- asNamespace("quanteda")
  generics <- c(names(replayed_methods), untwinned_methods, reading_methods, algebra_methods)
  s3 <- getNamespaceInfo(space, "S3methods")
  for (i in which(s3[, 1] %in% generics & s3[, 2] %in% c("corpus", "tokens", "dfm"))) {
    generic <- s3[[i, 1]]
    method <- get(s3[[i, 3]], space)
    registerS3method(generic, s3[[i, 2]], with_hook(method, generic), envir = space)
  }
  holder <- attach(NULL, pos = length(search()), name = "parity methods")
  for (name in intersect(generics, methods::getGenerics(space))) {
    generic <- methods::getGeneric(name, where = space)
    for (method in methods::findMethods(generic, where = space, classes = "dfm")) {
      methods::setMethod(generic, method@defined, with_hook(method@.Data, name), where = holder)
    }
  }
}

# The method still runs in its own frame, so NextMethod() and nargs() see what they did.
with_hook <- function(method, generic) {
  body(method) <- bquote({
    .parity_finish <- .(enter_method)(.(generic), environment(), sys.call(), parent.frame())
    on.exit(.parity_finish(returnValue()), add = TRUE)
    .(body(method))
  })
  method
}

function_of <- function(frame) {
  number <- Position(function(one) identical(one, frame), sys.frames())
  if (!is.na(number)) sys.function(number)
}

# Where the script's own code made the call, or NULL if a package made it. After `%>%`, that is an
# environment which is no function's frame.
script_frame <- function(parent) {
  while (isBaseNamespace(topenv(parent)) && any(vapply(relays, identical, NA, function_of(parent)))) {
    parent <- do.call(parent.frame, list(), envir = parent)
  }
  if (identical(topenv(parent), globalenv())) parent
}

# Returns what is to be done with the method's result.
enter_method <- function(generic, frame, call, parent) {
  nothing <- function(result) NULL
  caller <- if (run$depth == 0 && identical(Sys.getpid(), run$pid)) script_frame(parent)
  if (is.null(caller)) return(nothing)
  line <- line_of(call)
  key <- paste(line, generic)
  count <- run$method_calls[[key]] <- sum(run$method_calls[[key]], 1)
  if (!generic %in% names(replayed_methods)) {
    if (count == 1) name_method(generic, frame, line)
    return(nothing)
  }
  if (key %in% run$given_up) return(nothing)
  obstacle <- if (count > calls_per_line) sprintf("only the first %d calls on this line were replayed", calls_per_line)
  report <- trace_method(generic, frame, caller, line, obstacle)
  function(result) {
    if (is.null(result)) return() # the method failed
    if (!is.null(obstacle)) run$given_up <- c(run$given_up, key)
    report(result)
  }
}

name_method <- function(generic, frame, line) {
  if (generic %in% reading_methods) return(note_reader(sprintf("`%s`", generic)))
  if (generic %in% untwinned_methods) {
    return(send(list(event = "untwinned", name = paste0("quanteda::", generic), line = line)))
  }
  note("outside", sprintf("`%s` on a dfm is matrix algebra, and was not audited.", get0(".Generic", frame, ifnotfound = generic)))
}

trace_method <- function(generic, frame, caller, line, obstacle) {
  formal <- names(formals(function_of(frame)))
  given <- Filter(function(name) !eval(bquote(missing(.(as.name(name)))), frame), setdiff(formal, c("...", "drop")))
  dots <- if ("..." %in% formal) eval(quote(list(...)), frame)
  arguments <- c(mget(given, frame), dots)
  written <- c(lapply(given, function(name) do.call(substitute, list(as.name(name), frame))),
               if (length(dots)) as.list(substitute(list(...), frame))[-1])
  names(arguments) <- sub("^name$", "field", c(given, if (is.null(names(dots))) character(length(dots)) else names(dots)))
  trace <- new_trace(replayed_methods[[generic]], NULL)
  trace$obstacle <- obstacle
  trace$classes <- .class2(Find(function(value) inherits(value, c("corpus", "tokens", "dfm")), arguments))
  describe_arguments(trace, structure(written, names = names(arguments)), caller)
  function(result) report_call(trace, function() arguments, line, result = result)
}
