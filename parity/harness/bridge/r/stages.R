# Keep the results of slow statements, so that an interrupted run can resume.
#
# A resumed run evaluates the quick statements again (so packages are attached and clusters
# started) and restores the slow assignments. A stage's key covers every statement up to it; the folder
# is named by the caller, after the data, the parameters and the R installation. A stage is restored
# only if the variables that it read, the random stream and the options are as they were, since they
# may have come from the clock, the network or a profile.

hash_of <- function(value) {
  path <- tempfile()
  on.exit(unlink(path))
  saveRDS(plain(value), path, compress = FALSE, version = 2)
  unname(tools::md5sum(path))
}

# The options that bear on results. Many others hold what differs on every run, such as a path.
deciding_options <- function() {
  c(options("contrasts", "na.action", "digits", "scipen", "OutDec", "encoding", "matprod"),
    if (isNamespaceLoaded("quanteda")) asNamespace("quanteda")$quanteda_options())
}

next_stage_key <- function(key, statement) {
  hash_of(c(key, deparse(statement, control = c("keepInteger", "keepNA", "hexNumeric"))))
}

formula_frames <- function(value) {
  if (inherits(value, "formula")) return(list(environment(value)))
  if (is.list(value) || is.call(value)) unlist(lapply(as.list(unclass(value)), formula_frames))
}

# An environment, or a function that has one of its own, holds what `hash_of` cannot see.
hides_state <- function(value) {
  frame <- if (is.function(value)) environment(value) else value
  is.environment(frame) && !identical(frame, topenv(frame))
}

keep_stage <- function(path, values, seconds, reads, before, state) {
  if (any(vapply(before[reads], hides_state, NA))) return(NULL)
  # A model's formula holds on to the frame it was made in: gigabytes of copies of the data.
  frames <- formula_frames(values)
  leave_out <- function(frame) if (any(vapply(frames, identical, NA, frame))) "frame"
  partial <- paste0(path, ".", Sys.getpid())
  on.exit(unlink(partial))
  write <- function() {
    stage <- list(values = values, seconds = seconds, reads = reads, namespaces = loadedNamespaces(),
                  seed = globalenv()$.Random.seed, inputs = run$inputs, given = hash_of(list(before[reads], state)))
    connection <- gzfile(partial, "wb", compression = 1)
    tryCatch(saveRDS(stage, connection, refhook = leave_out), finally = close(connection))
    file.rename(partial, path)
  }
  tryCatch(write(), error = function(error) note("accommodation", "A stage could not be kept; the disk may be full."))
}

# NULL if there is no such stage, if it is damaged, or if what it was made from has changed.
restore_stage <- function(path, before, state) {
  if (!file.exists(path)) return(NULL)
  stage <- tryCatch(readRDS(path, refhook = function(name) globalenv()), condition = function(problem) NULL)
  if (is.null(stage) || !identical(stage$given, hash_of(list(before[stage$reads], state)))) return(NULL)
  inputs <- as.character(names(stage$inputs))
  if (!identical(unname(tools::md5sum(inputs)), as.character(stage$inputs))) return(NULL)
  for (input in inputs) note_input(input)
  for (name in stage$namespaces) loadNamespace(name)
  list2env(stage$values, globalenv())
  if (!is.null(stage$seed)) set_stream(stage$seed)
  stage[c("seconds", "reads")]
}

set_stream <- function(seed) {
  assign(".Random.seed", seed, globalenv())
  RNGkind() # loads the state into R's internal copy, which predict.randomForest draws from
}
