"""R text-classification pipelines in Python, and a harness that proves them equal."""
