# Which variables a statement's results were computed from.
#
# A variable that feeds a compared one needs no check of its own, so a false edge could hide a
# result. An edge therefore needs both: the variable was really read, and it was read by the code
# that assigns the result, not merely printed or saved beside it.

output_functions <- c("print", "cat", "message", "str", "View", "plot", "writeLines", "write.csv",
                      "write.table", "save", "saveRDS")

head_of <- function(code) if (is.call(code) && is.name(code[[1]])) as.character(code[[1]]) else ""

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

# The variables that code mentions, other than to print or save them.
used_in <- function(code) {
  if (head_of(code) %in% output_functions) return(character())
  if (!head_of(code) %in% c("{", "if", "for", "while", "repeat")) return(all.vars(code))
  unlist(lapply(as.list(code)[-1], used_in))
}

# For each variable that code assigns, the variables in those assignments and their conditions.
assignments_in <- function(code, conditions = character(), found = new.env()) {
  head <- head_of(code)
  if (!is.call(code) || head %in% c("function", "quote", "~")) return(found)
  if (is_assignment(code)) {
    target <- code[[2]]
    while (is.call(target)) target <- target[[2]]
    target <- as.character(target)
    found[[target]] <- unique(c(found[[target]], all.vars(code), conditions))
  }
  if (head %in% c("if", "while")) conditions <- c(conditions, all.vars(code[[2]]))
  if (head == "for") conditions <- c(conditions, all.vars(code[[3]]))
  for (part in inner_calls(code)) assignments_in(part, conditions, found)
  found
}

loop_counters <- function(code) {
  if (!is.call(code) || head_of(code) == "function") return(NULL)
  c(if (head_of(code) == "for") as.character(code[[2]]), unlist(lapply(inner_calls(code), loop_counters)))
}

data_flow <- function(code, targets, read) {
  found <- assignments_in(code)
  bodies <- lapply(Filter(is.function, read), body)
  # Looking up a function also reads any variable of the same name, so a mention must be as data.
  unmentioned <- setdiff(names(read), unlist(lapply(c(code, bodies), all.names)))
  indirect <- c(unmentioned, unlist(lapply(bodies, used_in)))
  sources <- lapply(targets, function(target) {
    mentioned <- if (is.null(found[[target]])) used_in(code) else found[[target]]
    list(earlier = intersect(names(read), c(mentioned, indirect)),
         alongside = setdiff(intersect(targets, found[[target]]), target))
  })
  list(sources = structure(sources, names = targets),
       counters = setdiff(loop_counters(code), ls(found, all.names = TRUE)))
}
