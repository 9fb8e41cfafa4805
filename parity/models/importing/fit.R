# What a saved fit needs in order to predict, and R's own answers to check the result against.

refuse <- function(...) stop(..., call. = FALSE)

read_saved <- function(path) {
  tryCatch(readRDS(path), error = function(error) refuse(
    "R cannot read it (", conditionMessage(error), "); save the object with saveRDS()."
  ))
}

class_names <- function(value) paste(class(value), collapse = ", ")

caret_packages <- c(rpart = "rpart", rf = "randomForest", glmnet = "glmnet", glm = "stats")

read_fit <- function(path) {
  fit <- read_saved(path)
  kind <- class(fit)[1]
  if (!kind %in% c("train", "rpart", "randomForest", "randomForest.formula")) {
    refuse("It holds an object of class ", class_names(fit),
           "; only fits from rpart, randomForest and caret's train are imported.")
  }
  if (kind == "train" && !fit$method %in% names(caret_packages)) {
    refuse("train's method '", fit$method, "' is not imported; only ",
           paste(names(caret_packages), collapse = ", "), " are.")
  }
  bounds <- if (kind == "train" && fit$modelType == "Regression") fit$control$predictionBounds
  if (if (is.logical(bounds)) any(bounds, na.rm = TRUE) else !all(is.na(bounds))) {
    refuse("trainControl's predictionBounds is not imported; set fit$control$predictionBounds ",
           "to FALSE, and apply the bounds to the predictions yourself.")
  }
  lapply(c(maker(fit), if (kind == "train") caret_packages[[fit$method]]), loadNamespace)
  fit
}

maker <- function(fit) if (inherits(fit, "train")) "caret" else sub("\\..*", "", class(fit)[1])

final_model <- function(fit) if (inherits(fit, "train")) fit$finalModel else fit

# caret keeps an empty copy of the table that it was given.
prototype <- function(fit) {
  if (inherits(fit, "train") && !is.null(fit$ptype)) as.data.frame(fit$ptype)
}

# The class of each column that a formula uses, by name.
formula_columns <- function(terms) {
  labels <- attr(terms, "term.labels")
  if (!is.null(attr(terms, "offset"))) refuse("A formula with an offset is not imported.")
  parsed <- lapply(labels, str2lang)
  computed <- labels[!vapply(parsed, is.name, TRUE)]
  if (length(computed)) {
    refuse("The formula's term ", computed[1], " is not a whole column; add it to the data as one.")
  }
  attr(terms, "dataClasses")[vapply(parsed, as.character, "")]
}

forest_columns <- function(forest, ptype) {
  levels <- forest$forest$xlevels
  if (is.null(levels)) refuse("The forest has no trees; grow it with keep.forest = TRUE.")
  if (is.null(names(levels))) names(levels) <- paste0("V", seq_along(levels))
  has_levels <- vapply(levels, is.character, TRUE)
  classes <- ifelse(has_levels, ifelse(forest$forest$ncat > 1, "factor", "ordered"), "numeric")
  stated <- if (is.null(forest$terms)) vapply(ptype, .MFclass, "") else {
    formula_columns(forest$terms)
  }
  have_levels <- names(stated)[stated %in% c("character", "ordered")]
  lost <- intersect(have_levels, names(levels)[!has_levels])
  if (length(lost)) {
    refuse("randomForest kept no levels for the ", stated[[lost[1]]], " column '", lost[1],
           "'; make it a factor that is not ordered, or numbers.")
  }
  list(classes = structure(classes, names = names(levels)), levels = levels[has_levels])
}

# The columns as the user gives them: their classes and levels, and the terms of any model matrix.
columns_of <- function(fit) {
  model <- final_model(fit)
  coder <- if (inherits(fit, "train.formula")) fit else if (inherits(model, "glm")) model
  found <- if (!is.null(coder)) {
    list(classes = formula_columns(coder$terms), levels = coder$xlevels, coder = coder)
  } else if (inherits(model, "rpart")) {
    list(classes = formula_columns(model$terms), levels = attr(model, "xlevels"))
  } else if (inherits(model, "randomForest")) {
    forest_columns(model, prototype(fit))
  } else {
    list(classes = structure(rep("numeric", length(model$xNames)), names = model$xNames))
  }
  usable <- c("numeric", "logical", "factor", "ordered", "character")
  odd <- vapply(found$classes, function(class) !class %in% usable, TRUE)
  if (any(odd)) {
    refuse("Column '", names(which(odd))[1], "' is not numbers, logicals, a factor or text.")
  }
  logicals <- found$classes[found$classes == "logical"]
  found$levels <- c(found$levels, lapply(logicals, function(.) c("FALSE", "TRUE")))
  found$levels <- found$levels[intersect(names(found$classes), names(found$levels))]
  found
}

# A table whose factors arrive as text, with the classes that the fit expects.
typed <- function(table, columns) {
  for (name in names(columns$levels)) {
    class <- columns$classes[[name]]
    table[[name]] <- if (class == "logical") as.logical(table[[name]]) else {
      factor(table[[name]], columns$levels[[name]], ordered = class == "ordered")
    }
  }
  table
}

# For each factor, the numbers that stand for each level; and the names of all the model's numbers.
coding <- function(columns, kept) {
  names <- names(columns$classes)
  if (is.null(columns$coder)) {
    first <- ifelse(columns$classes[names(columns$levels)] == "logical", 0, 1)
    codes <- Map(function(levels, from) cbind(seq_along(levels) - 1 + from), columns$levels, first)
    return(list(codes = codes, numbers = names, owners = names))
  }
  rows <- max(1, lengths(columns$levels))
  table <- structure(rep(list(numeric(rows)), length(names)), names = names)
  table[names(columns$levels)] <- lapply(columns$levels, rep_len, rows)
  terms <- delete.response(columns$coder$terms)
  table[setdiff(all.vars(terms), names)] <- list(numeric(rows)) # those that the formula takes away
  contrasts <- columns$coder$contrasts[names(columns$levels)]
  matrix <- model.matrix(terms, typed(list2DF(table), columns), if (length(contrasts)) contrasts)
  used <- attr(matrix, "assign") > 0 & (is.null(kept) | colnames(matrix) %in% kept)
  owners <- names[attr(matrix, "assign")[used]]
  codes <- Map(function(levels, name) {
    unname(matrix[seq_along(levels), which(used)[owners == name], drop = FALSE])
  }, columns$levels, names(columns$levels))
  # Without a formula, preProcess sees the columns before the model matrix is made.
  numbers <- if (is.null(kept)) owners else colnames(matrix)[used]
  list(codes = codes, numbers = numbers, owners = owners)
}

scaling <- function(steps, numbers) {
  other <- setdiff(names(Filter(length, steps$method)), c("center", "scale", "ignore", "remove"))
  if (length(other)) {
    refuse("preProcess's '", other[1], "' is not imported; center, scale, zv, nzv and corr are.")
  }
  values <- function(method, found, otherwise) {
    found <- as.double(found)[match(numbers, names(found))]
    ifelse(numbers %in% steps$method[[method]], found, otherwise)
  }
  list(centre = values("center", steps$mean, 0), scale = values("scale", steps$std, 1))
}

linear_model <- function(model) {
  if (inherits(model, "glm")) {
    family <- paste(model$family$family, model$family$link)
    link <- c("binomial logit" = "glm", "gaussian identity" = "identity")[family]
    slopes <- coef(model)
    coefficients <- cbind(unname(ifelse(is.na(slopes), 0, slopes)))
  } else {
    family <- class(model)[1]
    link <- c(lognet = "glmnet", multnet = "glmnet", elnet = "identity")[family]
    if (isTRUE(model$offset)) refuse("glmnet with an offset is not imported.")
    slopes <- coef(model, s = model$lambdaOpt)
    coefficients <- unname(do.call(cbind, lapply(c(slopes), as.matrix)))
  }
  if (is.na(link)) refuse("The family '", family, "' is not imported.")
  list(link = unname(link), coefficients = coefficients)
}

classes_of <- function(fit) {
  if (inherits(fit, "train")) {
    return(if (fit$modelType == "Classification") as.character(fit$levels))
  }
  if (inherits(fit, "rpart")) attr(fit, "ylevels") else fit$classes
}

describe <- function(fit, columns) {
  model <- final_model(fit)
  coded <- coding(columns, if (inherits(fit, "train.formula")) model$xNames)
  if (inherits(model, "randomForest")) { # these say nothing of the trees, and can be huge
    model[c("proximity", "localImportance", "inbag", "test")] <- list(NULL)
  }
  levels <- attr(model, "ylevels")
  if (length(levels) && length(model$parms$prior) < length(levels)) {
    refuse("The last class has no rows, so R gives no probabilities; fit after droplevels().")
  }
  is_linear <- inherits(model, c("glm", "glmnet"))
  names <- unique(coded$owners)
  c(
    list(
      name = if (inherits(fit, "train")) paste0("caret's ", fit$method) else maker(fit),
      version = format(getRversion()),
      classes = classes_of(fit),
      names = names,
      levels = columns$levels[intersect(names, names(columns$levels))],
      codes = coded$codes,
      trees = if (!is_linear) model,
      linear = if (is_linear) linear_model(model)
    ),
    scaling(fit[["preProcess"]], coded$numbers)
  )
}

# R wants to see the columns that a formula or preProcess takes away, with their classes.
with_unused <- function(table, fit, columns) {
  classes <- c(attr(fit$terms, "dataClasses")[-1], vapply(prototype(fit), .MFclass, ""))
  levels <- c(columns$levels, fit$xlevels, attr(fit, "xlevels"), lapply(prototype(fit), levels))
  for (name in setdiff(names(classes), names(table))) {
    first <- c(levels[[name]], "a")[1]
    table[[name]] <- switch(classes[[name]], logical = FALSE, character = first, other = Sys.Date(),
                            factor = factor(first), ordered = ordered(first), 0)
  }
  table
}

answers <- function(fit, columns, table) {
  table <- typed(with_unused(table, fit, columns), columns)
  if (inherits(fit, "randomForest") && is.null(names(fit$forest$xlevels))) {
    table <- unname(as.matrix(table))
  }
  if (is.null(classes_of(fit))) return(list(cells = cbind(as.double(predict(fit, table)))))
  type <- if (inherits(fit, "train")) "raw" else "class"
  list(
    labels = as.character(predict(fit, table, type = type)),
    cells = matrix(as.double(as.matrix(predict(fit, table, type = "prob"))), nrow(table))
  )
}

read_counts <- function(path) {
  counts <- read_saved(path)
  if (!identical(class(counts)[1], "dfm")) {
    refuse("It holds an object of class ", class_names(counts), ", not quanteda's dfm.")
  }
  loadNamespace("quanteda")
  counts
}

# The calls of a pipeline, each with its arguments named and evaluated.
read_steps <- function(code) {
  call <- tryCatch(str2lang(paste("texts |>", code)), error = function(error) NULL)
  steps <- list()
  while (!identical(call, quote(texts))) {
    if (is.call(call) && identical(call[[1]], quote(`%>%`)) && is.call(call[[3]])) {
      call <- as.call(append(as.list(call[[3]]), call[[2]], 1))
    }
    if (!is.call(call) || length(call) < 2) {
      refuse("Write calls joined by |>, such as tokens(remove_punct = TRUE) |> dfm().")
    }
    name <- sub("^quanteda::", "", deparse(call[[1]])[1])
    if (!name %in% getNamespaceExports("quanteda")) refuse(name, " is not a function of quanteda.")
    like <- getExportedValue("quanteda", sub("^(tokens|dfm)_(remove|keep)$", "\\1_select", name))
    arguments <- as.list(match.call(like, call))[-(1:2)]
    arguments <- lapply(arguments, eval, asNamespace("quanteda"))
    steps <- c(list(list(name = name, arguments = arguments)), steps)
    call <- call[[2]]
  }
  steps
}

count_terms <- function(steps, texts, terms) {
  for (step in steps) {
    texts <- do.call(getExportedValue("quanteda", step$name), c(list(texts), step$arguments))
  }
  unname(as.matrix(quanteda::dfm_match(texts, terms)))
}
