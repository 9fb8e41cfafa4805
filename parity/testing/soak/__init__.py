"""Every twin's property on fresh examples: ``python -m parity.testing.soak --help``."""
