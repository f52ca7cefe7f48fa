"""A second run into an output folder does what is left, and keeps nothing stale."""

import os
from pathlib import Path

import pytest


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.name != ".eventcoref-journal")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def killed_midway(spawn, save, articles):
    """The messages about the bad records fill a pipe that nobody reads, so the run can't get past them."""

    def run(*words):
        save("in/a.txt", "The first file.")
        save("in/b.jsonl", [*articles[:150], *["{broken"] * 3000, *articles[150:200]])
        save("in/c.txt", "The last file.")
        process = spawn("convert", "in", "-o", "out", *words)
        for _ in range(500):
            process.stderr.readline()
        return process

    return run


@pytest.mark.parametrize("format_", ["json", "html", "apf"])
def test_a_killed_run_resumes_with_nothing_lost_or_doubled(command, killed_midway, format_):
    process = killed_midway("--format", format_)
    process.kill()
    process.wait()
    assert not list(Path("out").glob("[bc].*"))
    resumed = command("convert", "in", "-o", "out", "--format", format_)
    whole = command("convert", "in", "-o", "whole", "--format", format_)
    assert files_in("out") == files_in("whole")
    assert "Wrote 51 documents" in resumed.err and "Wrote 202 documents" in whole.err
    assert resumed.status == 1 and resumed.err.count("b.jsonl, line") == 3000


def test_bytes_written_after_the_last_entry_are_dropped(command, killed_midway):
    process = killed_midway()
    process.kill()
    process.wait()
    (unfinished,) = Path("out").glob(".*.part")
    with unfinished.open("ab") as stream:
        stream.write(b'{"id": "half a li')
    command("convert", "in", "-o", "out")
    command("convert", "in", "-o", "whole")
    assert files_in("out") == files_in("whole")


def test_an_input_that_changed_since_the_kill_starts_again(command, killed_midway, save):
    process = killed_midway("--format", "apf")
    process.kill()
    process.wait()
    save("in/b.jsonl", [{"id": "new", "text": "Other text."}])
    assert command("convert", "in", "-o", "out", "--format", "apf").status == 0
    assert {name.split(".")[0] for name in files_in("out")} == {"a", "new", "c"}


def test_two_runs_cannot_write_to_one_folder(command, killed_midway):
    killed_midway()
    assert "another run" in command("convert", "in", "-o", "out").line


def test_only_what_changed_is_done_again(command, save):
    for name in ("same", "edited", "lost", "cut"):
        save(f"in/{name}.txt", "Old text.")
    command("convert", "in", "-o", "out")
    before = Path("in/edited.txt").stat()
    os.utime(save("in/edited.txt", "New text."), ns=(before.st_atime_ns, before.st_mtime_ns))
    save("in/added.txt", "More text.")
    Path("out/lost.jsonl").unlink()
    os.truncate("out/cut.jsonl", 10)
    assert "Wrote 4 documents" in command("convert", "in", "-o", "out").err
    command("convert", "in", "-o", "whole")
    assert files_in("out") == files_in("whole")


def test_other_settings_leave_no_stale_result(command, save):
    command("convert", save("a.txt", "Text."), "-o", "out", "--date", "2020-01-01")
    command("convert", "a.txt", "-o", "out", "--date", "2021-02-02")
    assert [b"2021-02-02" in content for content in files_in("out").values()] == [True]


def test_an_input_that_has_gone_bad_leaves_no_stale_result(command, save):
    command("convert", save("a.jsonl", [{"text": "Text."}]), "-o", "out")
    for _ in range(2):
        assert "not valid JSON" in command("convert", save("a.jsonl", "{broken"), "-o", "out").line
        assert files_in("out") == {}


def test_formats_lie_side_by_side(command, save):
    save("a.txt", "Text.")
    for format_ in ("json", "html", "json"):
        command("convert", "a.txt", "-o", "out", "--format", format_)
    assert set(files_in("out")) == {"a.jsonl", "a.html"}
