import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from eventcoref.cli import main
from eventcoref.formats import read_corpus


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def line(self):
        """The one line of a refusal."""
        (line,) = self.err.splitlines()
        assert self.status and not self.out
        return line


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    """Run the command in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def spawn():
    """Start a Python module as a process, in a group of its own that ends with the test."""
    started = []

    def start(*words, module="eventcoref", **settings):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        call = [sys.executable, "-m", module, *map(str, words)]
        # A shell that starts the tests in the background has them ignore Ctrl-C.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        started.append(subprocess.Popen(call, start_new_session=True, **streams | settings))
        signal.signal(signal.SIGINT, before)
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError), process:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)

    return wait


@pytest.fixture(scope="session")
def starter():
    return {language: read_corpus("starter", language).documents for language in ("zh", "en")}


@pytest.fixture
def save():
    """Write a text, or records as JSON lines."""

    def write(name, content):
        if not isinstance(content, str):
            lines = (
                line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in content
            )
            content = "".join(f"{line}\n" for line in lines)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding="utf-8")
        return Path(name)

    return write


@pytest.fixture(scope="session")
def articles(starter):
    """Records in both languages by turns, enough of them for several workers."""
    pairs = list(zip(starter["zh"], starter["en"], strict=False))
    texts = [document.text for pair in pairs for document in pair] * 2
    return [{"id": f"n{number}", "text": text} for number, text in enumerate(texts)]
