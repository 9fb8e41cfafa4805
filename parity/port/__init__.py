"""R's behaviour in Python, one subpackage per R package. Needs no R."""
