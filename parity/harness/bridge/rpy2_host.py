"""Hosts R through rpy2. Runs under the provisioned Python, which has no parity installed.

Usage: python -I rpy2_host.py MAIN.R [SCRIPT ARGUMENTS]
"""

import sys


def main() -> None:
    from rpy2 import rinterface
    from rpy2.rinterface_lib import callbacks, embedded

    callbacks.consolewrite_print = callbacks.consolewrite_warnerror = sys.stdout.write
    embedded.set_initoptions(("R", "--quiet", "--vanilla", "--no-echo", "--args", *sys.argv[2:]))
    rinterface.initr(interactive=False)
    rinterface.baseenv["sys.source"](sys.argv[1], rinterface.baseenv["new.env"]())


if __name__ == "__main__":
    main()
