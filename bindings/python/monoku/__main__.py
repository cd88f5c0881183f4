"""The `monoku` program. `python -m monoku` runs it too."""

import os
import signal
import sys

from monoku._monoku import run_program


def restore_signals() -> None:
    """Undoes Python's own handling. A signal that was ignored from the start stays so."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)


def open_closed_streams() -> None:
    """Otherwise the next file to be opened would take a closed stream's number, and get its output."""
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)


def main() -> None:
    restore_signals()
    open_closed_streams()
    run_program(["monoku", *sys.argv[1:]], [sys.executable, os.path.abspath(__file__)])


if __name__ == "__main__":
    main()
