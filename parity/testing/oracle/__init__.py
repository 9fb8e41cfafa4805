"""R as tests see it: questions that stand alone, answered live or from a file."""
