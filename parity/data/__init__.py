"""Labelled texts, read from files as people save them."""

from parity.data.decoding import decode
from parity.data.messages import Messages, read_messages, write_messages

__all__ = ["Messages", "decode", "read_messages", "write_messages"]
