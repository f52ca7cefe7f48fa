"""What every command does alike: help, wrong calls, locales, closed pipes and Ctrl-C."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from eventcoref.cli import COMMANDS
from eventcoref.cli.reporting import end_progress, progress, say


def test_help_imports_nothing_heavy():
    script = f"""
import contextlib, sys
from eventcoref.cli import main
for words in [[], *([name] for name in {list(COMMANDS)})]:
    with contextlib.suppress(SystemExit):
        main([*words, "--help"])
heavy = {{"numpy", "scipy", "sklearn", "torch", "joblib", "lxml", "jieba"}}
sys.exit(" ".join(heavy & set(sys.modules)) or 0)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert all(f"usage: eventcoref {name}" in result.stdout for name in COMMANDS)


def test_no_command_shows_the_commands(command):
    outcome = command()
    assert outcome.status == 2 and all(name in outcome.err for name in COMMANDS)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("resolv a.txt", "'resolve'"),
        ("resolve", "INPUT"),
        ("resolve a.txt --lang fr", "'fr'"),
        ("resolve a.txt --given trigers", "triggers"),
        ("resolve a.txt --threshold nan", "from 0 to 1"),
        ("resolve a.txt --jobs 0", "1 or more"),
        ("resolve a.txt --date 03/04/2021", "2024-03-09"),
        ("resolve a.txt --key gold.json", "--format html"),
        ("train --lang zh --corpus starter --out m --encoder bert", "--backend neural"),
        ("train --lang zh --corpus starter --out m --set epochs", "KEY=VALUE"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(command, words, cause):
    outcome = command(*words.split())
    assert outcome.status == 2 and cause in outcome.line


def test_options_may_stand_between_inputs(command, save):
    outcome = command("convert", save("a.txt", "One."), "--format", "json", save("b.txt", "Two."))
    assert [record["id"] for record in outcome.records] == ["a", "b"]


def test_a_file_name_cannot_steer_the_terminal(command):
    line = command("convert", "a\x1b[2J\nb.txt").line
    assert "\x1b" not in line and "b.txt" in line


def test_output_is_utf8_in_any_locale(spawn, save):
    locale = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    out, err = spawn("convert", save("新闻.txt", "警方逮捕了他。"), "没有.txt", env=locale).communicate()
    assert (json.loads(out)["id"], json.loads(out)["text"]) == ("新闻", "警方逮捕了他。")
    assert "没有.txt" in err.decode()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(spawn, save, articles, jobs):
    process = spawn("convert", save("many.jsonl", articles), "--jobs", jobs)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_ends_quietly(spawn, save, articles, jobs):
    process = spawn("convert", save("many.jsonl", articles), "--jobs", jobs)
    process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_ctrl_c_leaves_an_earlier_file_as_it_was(spawn, save, articles):
    save("out/all.jsonl", "earlier")
    os.mkfifo("stalled.txt")
    process = spawn("convert", save("many.jsonl", articles), "stalled.txt", "-o", "out/all.jsonl")
    with Path("stalled.txt").open("w"):
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert [path.read_text() for path in Path("out").iterdir()] == ["earlier"]


def test_progress_is_sparse_in_a_log(capsys):
    for done in range(1000):
        progress("counting", done, 1000)
    progress("adding", 1, 0)
    assert re.fullmatch(r"counting: 0/1,000 \(\d+:\d\d\)\nadding: 1 \(\d+:\d\d\)\n", capsys.readouterr().err)


def test_progress_is_a_bar_on_a_terminal_and_makes_way_for_messages(monkeypatch):
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "w") as stream, os.fdopen(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(sys, "stderr", stream)
        progress("halving", 1, 2)
        say("note")
        end_progress()
        seen = b""
        while not seen.endswith(b"\n"):
            seen += shown.read(1000)
    _, bar, message = seen.split(b"\r\x1b[K")
    assert bar.startswith(b"[############            ] halving: 1/2") and message == b"note\r\n"
