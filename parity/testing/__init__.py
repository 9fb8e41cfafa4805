"""Hypothesis strategies and the pytest plugin. Importing this package imports neither."""
