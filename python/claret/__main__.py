"""Starts the claret command that the package carries."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and a program would inherit that: `claret ... | head` must end quietly.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "bin", "claret"), ["claret", *sys.argv[1:]])


if __name__ == "__main__":
    main()
