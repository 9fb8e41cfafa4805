# The R end of the bridge, in base R alone. Nothing here is visible to a user's script, and
# nothing that a script defines can mask a function that is used here.

bridge <- new.env(parent = baseenv())
for (file in setdiff(list.files(Sys.getenv("PARITY_R_CODE"), "[.]R$"), "main.R")) {
  sys.source(file.path(Sys.getenv("PARITY_R_CODE"), file), bridge, keep.source = FALSE)
}
bridge$serve()
