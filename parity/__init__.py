"""R text-classification pipelines in Python, and a harness that proves them equal."""

from parity.checkpoints import checkpoint

__all__ = ["checkpoint"]
