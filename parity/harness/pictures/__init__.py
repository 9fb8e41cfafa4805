"""The data of a report's pictures, worked out where both sides' values are at hand.

`model` says what a picture holds, and `choice` picks one by the kind of R's value.
"""
