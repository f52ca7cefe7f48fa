"""Everything that a command says on stderr: notes, errors and progress."""

import re
import shutil
import sys
import time

BAR_WIDTH = 24
REDRAW_SECONDS = 0.1
LINE_SECONDS = 15.0

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_ERASE_LINE = "\r\x1b[K"


def say(message: str) -> None:
    """Print one line. File names and ids in it are the user's, so they cannot steer the terminal."""
    end_progress()
    print(_plain(message), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    say(f"eventcoref: {message}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _Reporter:
    """A bar on a terminal; elsewhere a line when a task starts and then now and again.

    The time shown is that since the command began.
    """

    def __init__(self) -> None:
        self._task = ""
        self._started = self._shown = time.monotonic()
        self._bar_is_up = False

    def __call__(self, task: str, done: int, total: int) -> None:
        """Report a step. A `total` of 0 is one that is not known."""
        now, terminal = time.monotonic(), sys.stderr.isatty()
        if task != self._task:
            self._task = task
        elif now - self._shown < (REDRAW_SECONDS if terminal else LINE_SECONDS):
            return
        self._shown = now
        minutes, seconds = divmod(int(now - self._started), 60)
        count = f": {done:,}/{total:,}" if total else f": {done:,}" if done else ""
        line = f"{_plain(task)}{count} ({minutes}:{seconds:02})"
        if not terminal:
            print(line, file=sys.stderr, flush=True)
            return
        if total:
            line = f"[{'#' * (BAR_WIDTH * min(done, total) // total):<{BAR_WIDTH}}] {line}"
        print(
            _ERASE_LINE + line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True
        )
        self._bar_is_up = True

    def end(self) -> None:
        """Take the bar down, so that other output starts on a clean line."""
        if self._bar_is_up:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
            self._bar_is_up = False


def _plain(text: str) -> str:
    return _CONTROLS.sub(lambda match: ascii(match.group())[1:-1], text)


progress = _Reporter()
end_progress = progress.end
