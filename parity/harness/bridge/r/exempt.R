# Which variables hold no result to compare.

exempt_classes <- list(
  plot = c("ggplot", "gg", "trellis", "recordedplot", "grob", "histogram"),
  cluster = "cluster",
  connection = "connection",
  formula = "formula"
)
clocks <- c("Sys.time", "Sys.Date", "proc.time", "system.time", "now")

# A loop that can end early leaves a result in its counter.
loop_counters <- function(code) {
  if (!is.call(code) || head_of(code) == "function") return(NULL)
  runs_through <- head_of(code) == "for" && !"break" %in% all.names(code[[4]])
  c(if (runs_through) as.character(code[[2]]), unlist(lapply(inner_calls(code), loop_counters)))
}

# A time is exempt if it comes from the clock; one that comes from the data is a result.
is_from_clock <- function(value, code, read) {
  data <- names(Filter(Negate(is.function), read))
  only_times <- length(data) > 0 && all(data %in% run$times)
  asks_clock <- any(clocks %in% unlist(lapply(c(code, lapply(Filter(is.function, read), body)), all.names)))
  is_time <- inherits(value, c("difftime", "POSIXt", "Date")) && length(value) == 1
  inherits(value, "proc_time") || (is_time && (asks_clock || only_times)) ||
    (is.numeric(value) && length(value) == 1 && only_times && !is.null(plain_target(code)))
}

# For each of the `values` that `code` assigned after reading `read`, why it is exempt, or NULL.
exemptions <- function(values, code, read) {
  counters <- setdiff(loop_counters(code), targets_of(assignments_of(code)))
  reasons <- Map(function(value, name) {
    if (is.function(value)) return("function")
    if (name %in% counters) return("loop counter")
    if (is_from_clock(value, code, read)) return("time")
    Find(function(kind) inherits(value, exempt_classes[[kind]]), names(exempt_classes))
  }, values, names(values))
  times <- names(Filter(function(reason) identical(reason, "time"), reasons))
  run$times <- union(setdiff(run$times, names(values)), times)
  reasons
}
