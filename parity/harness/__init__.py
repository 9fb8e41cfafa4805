"""Runs R beside Python and compares what they compute."""
