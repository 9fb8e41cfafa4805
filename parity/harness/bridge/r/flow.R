# Which variables a statement's results were computed from.
#
# A variable that feeds a compared one needs no check of its own, so a false edge could hide a
# result. An edge therefore needs both: the variable was really read, and it was read by the code
# that assigns the result, not merely printed or saved beside it.

output_functions <- c("print", "cat", "message", "str", "View", "plot", "writeLines", "write.csv",
                      "write.table", "save", "saveRDS")

# The name of the function that is called, less any package.
head_of <- function(code) {
  head <- if (is.call(code)) code[[1]]
  if (is.call(head) && head_of(head) %in% c("::", ":::")) head <- head[[3]]
  if (is.name(head)) as.character(head) else ""
}

is_assignment <- function(code) head_of(code) %in% c("<-", "=", "<<-")

plain_target <- function(code) if (is_assignment(code) && !is.call(code[[2]])) as.character(code[[2]])

# The parts of a call that are calls themselves.
inner_calls <- function(code) Filter(is.call, as.list(code)[-1])

# Rebind each global to a promise that notes its name when it is first read.
watch_reads <- function(values) {
  reads <- new.env()
  watch <- function(name, value) {
    force(value)
    if (bindingIsActive(name, globalenv()) || bindingIsLocked(name, globalenv())) return()
    delayedAssign(name, {
      assign(name, TRUE, reads)
      value
    }, assign.env = globalenv())
  }
  for (name in names(values)) local({
    own_name <- name
    watch(own_name, values[[own_name]])
  })
  reads
}

# The variables that code uses. Printing or saving one is no use of it, and in `a$b`, b is none.
used_in <- function(code) {
  if (!is.call(code)) return(all.vars(code))
  if (head_of(code) %in% output_functions) return(character())
  parts <- if (head_of(code) %in% c("$", "@")) list(code[[2]]) else as.list(code)[-1]
  unlist(lapply(c(if (is.call(code[[1]])) code[[1]], parts), used_in))
}

table_writers <- c("write", "writeLines", "write.csv", "write.csv2", "write.table", "fwrite",
                   "write_csv", "write_csv2", "write_tsv", "write_lines", "write.xlsx", "write_xlsx")

# The variables whose values code writes out as a table or as text. They are a script's product.
written_by <- function(code) {
  if (!is.call(code) || head_of(code) == "function") return(character())
  if (head_of(code) == "%>%" && head_of(code[[3]]) %in% table_writers) return(used_in(code[[2]]))
  if (!head_of(code) %in% table_writers) return(unlist(lapply(inner_calls(code), written_by)))
  arguments <- as.list(code)[-1]
  given <- if (is.null(names(arguments))) character(length(arguments)) else names(arguments)
  data <- c(which(given %in% c("x", "text")), which(given == ""))
  if (length(data)) used_in(arguments[[data[1]]])
}

# Each assignment in code, in the order written: its target, the variables that it uses (those of
# its conditions too) and the functions that it calls.
assignments_of <- function(code, conditions = character()) {
  head <- head_of(code)
  if (!is.call(code) || head %in% c("function", "quote", "~")) return(list())
  if (head %in% c("if", "while")) conditions <- c(conditions, used_in(code[[2]]))
  if (head == "for") conditions <- c(conditions, used_in(code[[3]]))
  inner <- unlist(lapply(inner_calls(code), assignments_of, conditions), recursive = FALSE)
  if (!is_assignment(code)) return(inner)
  target <- code[[2]]
  while (is.call(target)) target <- target[[2]]
  uses <- used_in(if (is.call(code[[2]])) code else code[[3]])
  c(inner, list(list(target = as.character(target), uses = c(uses, conditions), names = all.names(code))))
}

targets_of <- function(assignments) vapply(assignments, `[[`, "", "target")

data_flow <- function(code, targets, read) {
  assignments <- assignments_of(code)
  order <- targets_of(assignments)
  bodies <- lapply(Filter(is.function, read), body)
  # Looking up a function also reads any variable of the same name, so a mention must be as data.
  unmentioned <- setdiff(names(read), unlist(lapply(c(code, bodies), all.names)))
  sources <- lapply(targets, function(target) {
    own <- assignments[order == target]
    uses <- if (length(own)) unlist(lapply(own, `[[`, "uses")) else used_in(code)
    called <- if (length(own)) unlist(lapply(own, `[[`, "names")) else all.names(code)
    if (any(names(bodies) %in% called)) uses <- c(uses, unlist(lapply(bodies, used_in)))
    if (is_assignment(code) && !"source" %in% called) uses <- c(uses, unmentioned) # as by get()
    # Only a variable's last value is in question, so it must not be assigned again after the use.
    alongside <- Filter(function(name) {
      later <- assignments[order == target & seq_along(order) > max(which(order == name))]
      name %in% unlist(lapply(later, `[[`, "uses"))
    }, setdiff(intersect(targets, order), target))
    list(earlier = intersect(names(read), uses), alongside = alongside)
  })
  structure(sources, names = targets)
}
