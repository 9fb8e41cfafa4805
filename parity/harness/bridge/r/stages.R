# Keep the results of slow statements, so that an interrupted run can resume.
#
# A resumed run evaluates the quick statements again (so packages are attached and clusters
# started) and restores the slow assignments. A stage's key covers every statement up to it; the folder
# is named by the caller, after the data, the parameters and the R installation.

next_stage_key <- function(key, statement) {
  file <- tempfile()
  on.exit(unlink(file))
  code <- deparse(statement, control = c("keepInteger", "keepNA", "hexNumeric"))
  writeLines(c(key, code), file, useBytes = TRUE)
  unname(tools::md5sum(file))
}

formula_frames <- function(value) {
  if (inherits(value, "formula")) return(list(environment(value)))
  if (is.list(value) || is.call(value)) unlist(lapply(as.list(unclass(value)), formula_frames))
}

keep_stage <- function(path, values, seconds, reads) {
  # A model's formula holds on to the frame it was made in: gigabytes of copies of the data.
  frames <- formula_frames(values)
  leave_out <- function(frame) if (any(vapply(frames, identical, NA, frame))) "frame"
  stage <- list(values = values, seconds = seconds, reads = reads, namespaces = loadedNamespaces(),
                seed = globalenv()$.Random.seed, inputs = run$inputs)
  partial <- paste0(path, ".", Sys.getpid())
  connection <- gzfile(partial, "wb", compression = 1)
  tryCatch(saveRDS(stage, connection, refhook = leave_out), finally = close(connection))
  file.rename(partial, path)
}

# NULL if there is no such stage, or if a file that had been read by then has changed.
restore_stage <- function(path) {
  if (!file.exists(path)) return(NULL)
  stage <- readRDS(path, refhook = function(name) globalenv())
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
