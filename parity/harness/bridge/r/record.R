# Run a script one top-level statement at a time and report the variables that each one changes.

read_statements <- function(path) {
  lines <- readLines(path, encoding = "UTF-8", warn = FALSE)
  spans <- attr(parse(text = lines, keep.source = TRUE, encoding = "UTF-8"), "srcref")
  code <- parse(text = lines, keep.source = FALSE, encoding = "UTF-8")
  lapply(seq_along(code), function(i) {
    list(code = code[[i]], line = spans[[i]][[1]], last_line = spans[[i]][[3]])
  })
}

global_values <- function() {
  mget(setdiff(ls(globalenv(), all.names = TRUE), ".Random.seed"), globalenv())
}

changed_since <- function(before) {
  now <- global_values()
  is_old <- function(name) {
    name %in% names(before) &&
      identical(before[[name]], now[[name]], num.eq = FALSE, single.NA = FALSE)
  }
  now[!vapply(names(now), is_old, NA)]
}

evaluate <- function(code) {
  result <- withVisible(eval(code, globalenv()))
  if (result$visible) print(result$value)
}

record_script <- function(path, stage_folder, stage_seconds) {
  key <- ""
  for (statement in read_statements(path)) {
    send(list(event = "start", line = statement$line))
    before <- global_values()
    stage <- NULL
    if (!is.null(stage_folder)) {
      key <- next_stage_key(key, statement$code)
      stage <- file.path(stage_folder, paste0(key, ".rds"))
    }
    resumed <- !is.null(stage) && file.exists(stage)
    seconds <- if (resumed) restore_stage(stage) else
      system.time(evaluate(statement$code), gcFirst = FALSE)[["elapsed"]]
    values <- changed_since(before)
    if (!is.null(stage) && !resumed && seconds >= stage_seconds && is_assignment(statement$code)) {
      keep_stage(stage, values, seconds)
    }
    send(list(event = "step", line = statement$line, seconds = seconds, resumed = resumed))
  }
}
