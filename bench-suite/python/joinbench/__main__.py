"""The `joinbench` command, which is also `python -m joinbench`."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command in `sys.argv`, and returns its exit status."""
    # Python would hold Ctrl-C back until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv, sys.executable, _native.__file__)


if __name__ == "__main__":
    sys.exit(main())
