# What a script finds in place of some functions: stand-ins for those that need a desktop or the
# network, and watchers for an audit. Packages still call one another's real functions.

skipped <- c(
  "utils::install.packages", "utils::update.packages", "utils::View", "utils::help", "utils::?",
  "utils::browseURL", "utils::memory.limit", "devtools::install_github", "remotes::install_github",
  "BiocManager::install", "renv::restore"
)
windows <- c("grDevices::x11", "grDevices::X11", "grDevices::quartz", "base::windows")
cluster_makers <- c("snow::makeCluster", "snow::makeSOCKcluster", "parallel::makeCluster",
                    "parallel::makePSOCKcluster")
editor_contexts <- c("rstudioapi::getActiveDocumentContext", "rstudioapi::getSourceEditorContext")

rebind <- function(place, name, value) {
  unlockBinding(name, place)
  assign(name, value, place)
  lockBinding(name, place)
}

# Code for a function that passes over its replacement.
real_function <- function(package, name) as.call(list(quote(base::getExportedValue), package, name))

skipping <- function(name, instead = function() NULL) {
  function(...) {
    note("accommodation", sprintf("Skipped %s().", name))
    instead()
    invisible()
  }
}

change_folder <- function(dir) {
  previous <- getwd()
  folder <- tryCatch(in_scratch(dir), error = function(error) NA_character_)
  if (isTRUE(dir.exists(folder))) {
    setwd(folder)
  } else {
    note("accommodation", "Skipped setwd(): there is no such folder here.")
  }
  invisible(previous)
}

with_fewer_nodes <- function(real) {
  function(spec, ...) {
    cores <- parallel::detectCores()
    if (is.numeric(spec) && length(spec) == 1 && isTRUE(spec > cores)) {
      note("accommodation", sprintf("Started %d cluster nodes, one for each core, not %d.", cores, spec))
      spec <- cores
    }
    real(if (is.numeric(spec)) max(spec, 1) else spec, ..., master = "localhost")
  }
}

# snow refuses to start nodes from a path with a space, so it is given links that have none.
link_snow <- function(name, folder) {
  if (!grepl(" ", paste0(folder, R.home()))) return()
  dir.create(links <- tempfile())
  file.symlink(c(dirname(folder), R.home()), file.path(links, c("library", "R")))
  snow::setDefaultClusterOptions(rscript = file.path(links, "R/bin/Rscript"), snowlib = file.path(links, "library"),
                                 scriptdir = file.path(links, "library/snow"))
}

# A notebook calls knitr to set up its page, which is not made here.
knitr_stand_ins <- function() {
  options <- list(set = skipping("opts_chunk$set"), get = function(...) NULL)
  list(opts_chunk = options, opts_knit = options, kable = function(x, ...) x,
       include_graphics = skipping("include_graphics"))
}

lacks_knitr <- function() !nzchar(system.file(package = "knitr"))

attaching_knitr <- function(name) {
  function(...) {
    call <- sys.call()
    if (length(call) == 2 && identical(as.character(call[[2]]), "knitr") && lacks_knitr()) {
      note("accommodation", "Used stand-ins for knitr, which is not installed.")
      attach(knitr_stand_ins(), name = "knitr stand-ins")
      return(invisible(TRUE))
    }
    call[[1]] <- real_function("base", name)
    eval(call, parent.frame())
  }
}

# The replacement for an export, or NULL.
replacement <- function(package, name) {
  full <- paste0(package, "::", name)
  if (full %in% skipped) return(skipping(name))
  if (full %in% windows) return(skipping(name, function() grDevices::pdf(NULL)))
  if (full %in% cluster_makers) return(with_fewer_nodes(getExportedValue(package, name)))
  if (full %in% editor_contexts) return(function(...) list(path = file.path(run$script_folder, run$script)))
  if (full == "base::setwd") return(change_folder)
  if (full %in% c("base::library", "base::require")) return(attaching_knitr(name))
  if (package == "knitr" && lacks_knitr()) return(knitr_stand_ins()[[name]])
  if (full %in% run$twinned || package %in% run$ported) watcher(package, name)
}

replace_attached <- function(package, names) {
  place <- as.environment(paste0("package:", package))
  if (package %in% run$ported) names <- getNamespaceExports(package)
  for (name in intersect(names, ls(place, all.names = TRUE))) {
    fun <- replacement(package, name)
    if (!is.null(fun)) rebind(place, name, fun)
  }
}

install_replacements <- function() {
  if ("quanteda" %in% run$ported) watch_methods()
  replaced <- c(skipped, windows, cluster_makers, editor_contexts, run$twinned,
                "base::setwd", "base::library", "base::require")
  by_package <- split(sub(".*::", "", replaced), sub("::.*", "", replaced))
  for (package in setdiff(c(names(by_package), run$ported), "base")) local({
    own <- package
    replace <- function(...) replace_attached(own, by_package[[own]])
    if (paste0("package:", own) %in% search()) replace()
    setHook(packageEvent(own, "attach"), replace)
  })
  setHook(packageEvent("snow", "onLoad"), link_snow)
  # Base's own bindings serve every package, so its replacements go just above it on the path.
  base <- sapply(by_package$base, replacement, package = "base", simplify = FALSE)
  replacing <- function(real) function(package, name) {
    package <- as.character(substitute(package))
    name <- as.character(substitute(name))
    found <- replacement(package, name)
    if (is.null(found)) real(package, name) else found
  }
  base$`::` <- replacing(getExportedValue)
  base$`:::` <- replacing(function(package, name) get(name, asNamespace(package), inherits = FALSE))
  base$.parity_argument <- deferred_argument
  attach(base, pos = length(search()), name = "parity", warn.conflicts = FALSE)
}
