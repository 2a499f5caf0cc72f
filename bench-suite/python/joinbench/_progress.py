"""A progress bar for a terminal or a notebook, which needs no other package."""

import html
import shutil
import sys
import time
from collections.abc import Callable
from typing import Any, TypeAlias

Progress: TypeAlias = bool | Callable[[int, int, str], object] | None
"""Whether to show a bar, or a function of the runs done, the runs in all and the step. None leaves it to the output."""

SECONDS_BETWEEN_DRAWINGS = 0.1
WIDTH = 20


class Bar:
    """Counts the runs of a job, and shows the count until it is closed."""

    def __init__(self, progress: Progress) -> None:
        self._done, self._total, self._step = 0, 0, ""
        self._callback = progress if callable(progress) else None
        self._started, self._drawn = time.monotonic(), -SECONDS_BETWEEN_DRAWINGS
        self._display = _notebook_display() if progress in (None, True) else None
        self._handle: Any = None
        is_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._is_text = not self._display and (progress is True or (progress is None and is_terminal))
        self._line_length = 0

    def expect(self, runs: int) -> None:
        self._total = runs
        self._update()

    def step(self, text: str) -> None:
        self._step = text
        self._update()

    def advance(self) -> None:
        self._done += 1
        self._update()

    def close(self) -> None:
        if self._handle:
            self._handle.update({"text/plain": ""}, raw=True)
        elif self._line_length:
            print("\r" + " " * self._line_length + "\r", end="", file=sys.stderr, flush=True)

    def _update(self) -> None:
        elapsed = time.monotonic() - self._started
        if self._callback:
            self._callback(self._done, self._total, self._step)
        elif (self._display or self._is_text) and elapsed - self._drawn >= SECONDS_BETWEEN_DRAWINGS:
            self._drawn = elapsed
            self._draw(f"{self._done} of {self._total} runs, {elapsed:.0f} s  {self._step}")

    def _draw(self, text: str) -> None:
        if self._display:
            bar = f'<progress value="{self._done}" max="{max(self._total, 1)}"></progress> {html.escape(text)}'
            forms = {"text/html": bar, "text/plain": text}
            if self._handle:
                self._handle.update(forms, raw=True)
            else:
                self._handle = self._display(forms, raw=True, display_id=True)
            return
        filled = "#" * (WIDTH * self._done // max(self._total, 1))
        line = f"[{filled:<{WIDTH}}] {text}"[: shutil.get_terminal_size().columns - 1]
        print("\r" + line.ljust(self._line_length), end="", file=sys.stderr, flush=True)
        self._line_length = len(line)


def _notebook_display() -> Any:
    """IPython's `display`, if this is a notebook's kernel."""
    ipython = sys.modules.get("IPython")
    return sys.modules["IPython.display"].display if ipython and hasattr(ipython.get_ipython(), "kernel") else None
