"""Make Ctrl-C stop a command that is inside compiled code, where Python hears no signal."""

import os
import signal
import threading
import time

_GRACE_SECONDS = 1.5  # for the command to stop by itself, and tidy up


def stop_promptly() -> None:
    heard, told = os.pipe()
    os.set_blocking(told, False)
    signal.set_wakeup_fd(told)

    def watch() -> None:
        while os.read(heard, 1)[0] not in (signal.SIGINT, signal.SIGTERM):
            pass
        time.sleep(_GRACE_SECONDS)
        os.write(2, b"\x1b[?25h" * os.isatty(2) + b"parity: stopped.\n")  # shows the cursor again
        os._exit(130)

    threading.Thread(target=watch, daemon=True).start()
