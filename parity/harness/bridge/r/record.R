# Run a script one top-level statement at a time and report what each one assigns.

# What the parts of the recorder share while a script runs.
run <- new.env()

note <- function(kind, text) {
  if (identical(Sys.getpid(), run$pid)) send(list(event = "note", kind = kind, line = run$line, text = text))
}

read_statements <- function(lines, name) {
  parsed <- function(keep) {
    source <- if (keep) srcfilecopy(name, lines) else name
    parse(text = lines, srcfile = source, keep.source = keep, encoding = "UTF-8")
  }
  bare <- parsed(FALSE)
  code <- parsed(TRUE)
  lapply(seq_along(code), function(i) {
    span <- attr(code, "srcref")[[i]]
    list(code = code[[i]], bare = bare[[i]], span = span, line = span[[1]], last_line = span[[3]])
  })
}

global_values <- function() {
  mget(setdiff(ls(globalenv(), all.names = TRUE), ".Random.seed"), globalenv())
}

changed_since <- function(before, assigned) {
  now <- global_values()
  is_old <- function(name) {
    name %in% names(before) && !name %in% assigned &&
      identical(before[[name]], now[[name]], num.eq = FALSE, single.NA = FALSE)
  }
  now[!vapply(names(now), is_old, NA)]
}

evaluate <- function(statement) {
  result <- withVisible(eval(braced(statement$span, with_history(statement$code)), globalenv()))
  # Printing is looked up from the top level, where a script's own methods are.
  if (result$visible) eval(quote(base::print(value)), result, globalenv())
}

# data.table changes values where they lie, so `before` would change with them.
in_place <- c(":=", "let", "set", "setattr", "setnames", "setorder", "setorderv", "setkey", "setkeyv",
              "setcolorder", "setnafill", "setDT", "setDF", "source")

snapshot <- function(values, code) {
  bodies <- lapply(Filter(is.function, values), body)
  may_change <- isNamespaceLoaded("data.table") && any(in_place %in% unlist(lapply(c(code, bodies), all.names)))
  if (may_change) lapply(values, data.table::copy) else values
}

run_statement <- function(statement, stream, stage, stage_seconds) {
  before <- global_values()
  unchanged <- snapshot(before, statement$bare)
  start_history()
  state <- if (!is.null(stage)) list(stream, deciding_options())
  done <- if (!is.null(stage)) restore_stage(stage, before, state)
  resumed <- !is.null(done)
  if (!resumed) {
    reads <- watch_reads(before)
    seconds <- system.time(evaluate(statement), gcFirst = FALSE)[["elapsed"]]
    done <- list(seconds = seconds, reads = ls(reads, all.names = TRUE))
  }
  values <- changed_since(unchanged, c(plain_target(statement$bare), names(run$history)))
  exempt <- exemptions(values, statement$bare, before[done$reads])
  is_alive <- any(unlist(exempt) %in% c("cluster", "connection"))
  worth_keeping <- !resumed && done$seconds >= stage_seconds && is_assignment(statement$bare)
  if (!is.null(stage) && worth_keeping && !is_alive) keep_stage(stage, values, done$seconds, done$reads, unchanged, state)
  sources <- data_flow(statement$bare, names(values), before[done$reads])
  assignments <- lapply(names(values), function(name) {
    kept <- if (is.null(exempt[[name]])) history_of(name, values[[name]]) else list(NULL)
    c(list(name = name, exempt = exempt[[name]], values = kept,
           counted = is_counted(name, statement$bare)), sources[[name]])
  })
  list(event = "step", seconds = done$seconds, resumed = resumed, assignments = assignments,
       wrote = as.character(written_by(statement$bare)))
}

note_ignored_arguments <- function(warning) {
  text <- conditionMessage(warning)
  if (grepl("arguments? (is|are) not used|Arguments? .* not used", text)) note("ignored_argument", text)
}

record_script <- function(lines, name, params, scratch, script_folder, folder, seed, until, stage_folder,
                          stage_seconds, twinned, ported) {
  list2env(list(pid = Sys.getpid(), line = 0L, script = name, scratch = scratch,
                script_folder = script_folder, stage_folder = stage_folder, twinned = twinned,
                ported = ported, depth = 0), run)
  on.exit(send(list(event = "end", environment = provenance(), seed = globalenv()$.Random.seed)))
  statements <- Filter(function(statement) statement$line <= until, read_statements(lines, name))
  send(list(event = "script", statements = lapply(statements, function(statement) {
    c(statement[c("line", "last_line")], list(assigns = targets_of(assignments_of(statement$bare))))
  })))
  setwd(folder)
  protect_files()
  install_replacements()
  if (!is.null(params)) assign("params", params, globalenv()) # a notebook's
  set.seed(seed)
  key <- ""
  for (statement in statements) {
    run$line <- statement$line
    send(list(event = "start"))
    if (!is.null(stage_folder)) key <- next_stage_key(key, statement$bare)
    stage <- if (!is.null(stage_folder)) file.path(stage_folder, paste0(key, ".rds"))
    stream <- globalenv()$.Random.seed
    step <- withCallingHandlers(run_statement(statement, stream, stage, stage_seconds),
                                warning = note_ignored_arguments)
    drew <- !identical(stream, globalenv()$.Random.seed)
    send(c(step, list(drew = drew, seed = if (drew) stream)))
  }
}

provenance <- function() {
  packages <- sort(loadedNamespaces())
  versions <- vapply(packages, function(package) as.character(getNamespaceVersion(package)), "")
  list(
    r = paste(R.version$major, R.version$minor, sep = "."),
    platform = R.version$platform,
    packages = versions[!packages %in% rownames(utils::installed.packages(.Library, "base"))],
    icu = if ("stringi" %in% packages) suppressWarnings(stringi::stri_info())$ICU.version else extSoftVersion()[["ICU"]],
    blas = basename(extSoftVersion()[["BLAS"]]),
    locale = Sys.getlocale("LC_COLLATE"),
    generator = RNGkind()[[1]],
    sample_kind = RNGkind()[[3]]
  )
}
