# A script works in a scratch copy of its folder, which sits at the same path below `run$scratch`.
# Here, paths that reach past that copy are turned back into it, so that no file is overwritten.

absolute <- function(path) {
  path <- path.expand(path)
  if (!startsWith(path, "/")) path <- file.path(getwd(), path)
  step <- function(kept, part) if (part == "..") kept[-length(kept)] else c(kept, part)
  parts <- strsplit(path, "/", fixed = TRUE)[[1]]
  paste0("/", paste(Reduce(step, parts[!parts %in% c("", ".")], character()), collapse = "/"))
}

is_below <- function(path, folders) any(startsWith(paste0(path, "/"), paste0(folders, "/")))

# A file that was not copied beforehand, and so is in no hash yet.
note_input <- function(path) {
  if (!is.null(run$stage_folder) && !path %in% names(run$inputs)) run$inputs <- c(run$inputs, tools::md5sum(path))
  note("input", path)
}

# The path to use in place of `path`.
in_scratch <- function(path, reading = FALSE) {
  if (is.na(path) || !nzchar(path) || !validUTF8(path) || grepl("://", path, fixed = TRUE)) return(path)
  full <- absolute(path)
  inside <- is_below(full, run$scratch)
  original <- if (inside) substring(full, nchar(run$scratch) + 1) else full
  copy <- paste0(run$scratch, original)
  if (is_below(original, c(run$system_folders, .libPaths())) || !file.exists(original)) return(path)
  if (!inside && !reading) note("accommodation", sprintf("Worked on a copy of %s, not on the file.", original))
  if (file.exists(copy)) return(copy)
  if (!dir.exists(original)) note_input(original)
  if (reading) return(original)
  dir.create(if (dir.exists(original)) copy else dirname(copy), showWarnings = FALSE, recursive = TRUE)
  if (!dir.exists(original)) run$copy_file(copy, original)
  copy
}

all_in_scratch <- function(paths, open = "w") {
  if (!is.character(paths) || !length(paths)) return(paths)
  vapply(paths, in_scratch, "", reading = open[1] %in% c("r", "rt", "rb"), USE.NAMES = FALSE)
}

is_cp1252 <- function(path) {
  bytes <- readBin(path, "raw", file.size(path))
  if (length(grepRaw(as.raw(0), bytes, fixed = TRUE))) return(FALSE)
  text <- rawToChar(bytes)
  !validUTF8(text) && !is.na(iconv(text, "CP1252", "UTF-8"))
}

# Scripts written on Windows read CP1252 files without saying so.
assumed_encoding <- function(path, open, encoding, caller) {
  declared <- !identical(get0("encoding", caller, inherits = FALSE, ifnotfound = "unknown"), "unknown")
  is_text_file <- open[1] %in% c("r", "rt") && isTRUE(utils::file_test("-f", path))
  if (declared || !identical(encoding, "native.enc") || !is_text_file || !l10n_info()$`UTF-8` ||
      is_below(absolute(path), c(run$system_folders, .libPaths())) || !is_cp1252(path)) return(encoding)
  note("accommodation", sprintf("Read %s as CP1252: it is not UTF-8, and no encoding was given.", basename(path)))
  run$assumed_encoding <- "CP1252"
}

# Put `steps` in front of a function's body, in its namespace and where it is attached.
prepend <- function(package, name, ...) {
  fun <- get(name, asNamespace(package))
  body(fun) <- as.call(c(quote(`{`), ..., body(fun)))
  attached <- intersect(paste0("package:", package), search())
  for (place in c(asNamespace(package), lapply(attached, as.environment))) rebind(place, name, fun)
}

redirecting <- function(argument, open = "w") {
  argument <- as.name(argument)
  bquote(if (!missing(.(argument))) .(argument) <- .(all_in_scratch)(.(argument), .(open)))
}

protect_files <- function() {
  run$system_folders <- c("/dev", "/proc", "/sys", "/etc", R.home(), tempdir(), run$stage_folder)
  run$copy_file <- file.append
  for (name in c("gzfile", "bzfile", "xzfile")) prepend("base", name, redirecting("description", quote(open)))
  prepend("base", "file", redirecting("description", quote(open)),
          bquote(encoding <- .(assumed_encoding)(description, open, encoding, parent.frame())))
  prepend("base", "unlink", quote(if (is.character(x) && expand) x <- c(Sys.glob(x), x[file.exists(x)])),
          redirecting("x"))
  prepend("base", "file.rename", redirecting("from"), redirecting("to"))
  prepend("base", "file.copy", redirecting("to"))
  for (name in c("file.remove", "file.create")) local({
    real <- get(name, baseenv())
    rebind(baseenv(), name, function(..., showWarnings) real(all_in_scratch(c(...))))
  })
  prepend("utils", "download.file", redirecting("destfile"))
  for (name in c("pdf", "postscript")) prepend("grDevices", name, redirecting("file"))
  for (name in c("png", "jpeg", "tiff", "bmp", "svg")) prepend("grDevices", name, redirecting("filename"))
  setHook(packageEvent("data.table", "onLoad"), function(...) prepend("data.table", "fwrite", redirecting("file")))
}
