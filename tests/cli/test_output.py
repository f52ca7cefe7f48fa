"""Where results go, and what happens to them when an input is bad. `convert` needs no model to show it."""

import gzip
import json
import os
import stat
from pathlib import Path

import pytest

import eventcoref


def texts_in(folder):
    files = sorted(Path(folder).rglob("*.jsonl"))
    return {
        file.relative_to(folder).as_posix(): [doc.text for doc in eventcoref.read(file)] for file in files
    }


def test_bad_files_and_records_are_named_and_the_rest_written(command, save):
    save("a.txt", "First.")
    save("b.jsonl", [{"text": "Second."}, "{broken", {"title": "no text"}, {"text": "Third."}])
    Path("c.txt").write_bytes(b"%PDF-1.4")
    Path("empty").mkdir()
    outcome = command(
        "convert", "a.txt", "missing.txt", "b.jsonl", "empty", "c.txt", save("d.txt", "Fourth.")
    )
    assert outcome.status == 1
    assert [record["text"] for record in outcome.records] == ["First.", "Second.", "Third.", "Fourth."]
    places = [line.split(": ")[1] for line in outcome.err.splitlines()]
    assert places == ["empty", "missing.txt", "b.jsonl, line 2", "b.jsonl, line 3", "c.txt"]


def test_when_every_input_fails_an_earlier_output_stays(command, save):
    save("out.jsonl", "earlier")
    assert "missing.txt" in command("convert", "missing.txt", "-o", "out.jsonl").line
    assert Path("out.jsonl").read_text() == "earlier"


def test_a_truncated_archive_gives_what_it_has(command, save, articles):
    packed = gzip.compress(save("all.jsonl", articles * 4).read_bytes(), 1)
    Path("cut.jsonl.gz").write_bytes(packed[: len(packed) * 3 // 4])
    outcome = command("convert", "cut.jsonl.gz")
    assert outcome.status == 1 and "gzip" in outcome.err and len(outcome.records) > len(articles)


@pytest.mark.parametrize("target", ["a.jsonl", "./a.jsonl", "link.jsonl", "hard.jsonl"])
def test_an_input_is_never_overwritten(command, save, target):
    before = save("a.jsonl", [{"text": "Mine."}]).read_bytes()
    Path("link.jsonl").symlink_to("a.jsonl")
    os.link("a.jsonl", "hard.jsonl")
    assert "is an input" in command("convert", "a.jsonl", "-o", target).line
    assert Path("a.jsonl").read_bytes() == before


def test_the_text_beside_a_file_of_labels_is_an_input_too(command, starter):
    eventcoref.write(starter["en"][0], "gold.apf.xml")
    before = Path("gold.sgm").read_bytes()
    assert "is an input" in command("convert", "gold.apf.xml", "-o", "gold.sgm").line
    assert command("convert", "gold.apf.xml", "--format", "apf", "-o", ".").status == 0
    assert Path("gold.sgm").read_bytes() == before
    assert len(list(Path().glob("*.apf.xml"))) == len(list(Path().glob("*.sgm"))) == 2


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("o.json", b"{"),
        ("o.HTML", b"<!"),
        ("o.apf.xml", b"<?xml"),
        ("o.txt", b"a.txt"),
        ("o.jsonl.gz", b"\x1f\x8b"),
    ],
)
def test_the_suffix_chooses_the_format(command, save, name, opening):
    assert command("convert", save("a.txt", "Some text."), "-o", name).status == 0
    assert Path(name).read_bytes().startswith(opening)


@pytest.mark.parametrize(("labels", "text"), [("notes.ann", "notes.txt"), ("notes.apf.xml", "notes.sgm")])
def test_the_text_beside_labels_replaces_no_other_file(command, save, labels, text):
    first, second = save("a.txt", "He quit."), save("b.txt", "She quit.")
    mine = save(text, "Mine.")
    assert f"{text}: would be overwritten" in command("convert", first, "-o", labels).line
    with pytest.raises(eventcoref.UsageError, match="would be overwritten"):
        eventcoref.write(eventcoref.Document("He quit.", "notes"), ".", "brat" if "ann" in labels else "apf")
    assert mine.read_text() == "Mine." and not Path(labels).exists()
    mine.unlink()
    assert [command("convert", source, "-o", labels).status for source in (first, second)] == [0, 0]
    assert "She quit." in mine.read_text()


def test_markup_saved_as_text_is_not_taken_for_the_text_of_its_labels(command, save):
    source = save("a.txt", '<?xml version="1.0"?><news><text>He quit.</text></news>')
    assert "a.txt: is an input" in command("convert", source, "-o", "a.ann").line


def test_a_private_file_stays_private_and_a_device_stays_a_device(command, save):
    save("out.jsonl", "").chmod(0o600)
    command("convert", save("a.txt", "Text."), "-o", "out.jsonl")
    assert stat.S_IMODE(Path("out.jsonl").stat().st_mode) == 0o600
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        command("convert", "a.txt", "-o", "pipe")
        assert json.loads(pipe.read())["text"] == "Text."


@pytest.mark.parametrize("target", ["a.txt/out.json", "a.txt/out"])
def test_an_impossible_destination_gets_one_line(command, save, target):
    assert "cannot be written" in command("convert", save("a.txt", "Text."), "-o", target).line


def test_a_format_of_one_document_a_file_asks_for_a_folder(command, save):
    save("two.jsonl", [{"text": "One."}, {"text": "Two."}])
    assert "folder" in command("convert", "two.jsonl", "--format", "apf").line


def test_a_folder_mirrors_the_input_and_no_name_clashes(command, save):
    for name in ("in/x.txt", "in/x.md", "in/deep/x.txt", "other/x.txt"):
        save(name, name)
    assert command("convert", "in", "-o", "out").status == 0
    assert command("convert", "other/x.txt", "-o", "out").status == 0
    assert texts_in("out") == {
        "x.jsonl": ["in/x.md"],
        "x-2.jsonl": ["in/x.txt"],
        "x-3.jsonl": ["other/x.txt"],
        "deep/x.jsonl": ["in/deep/x.txt"],
    }


def test_ids_cannot_lead_out_of_the_folder_or_clash(command, save):
    ids = ["../escape", "/root", "same", "same", ".hidden", "长" * 300]
    save("in.jsonl", [{"id": id_, "text": f"Text {number}."} for number, id_ in enumerate(ids)])
    assert command("convert", "in.jsonl", "--format", "apf", "-o", "out").status == 0
    assert {path.name for path in Path().iterdir()} == {"in.jsonl", "out"}
    assert sorted(doc.text.strip() for doc in eventcoref.read("out")) == [
        f"Text {n}." for n in range(len(ids))
    ]


@pytest.mark.parametrize("out", ["in", "in/out"])
def test_results_among_the_inputs_are_not_read_as_input(command, save, out):
    save("in/a.txt", "Text.")
    for _ in range(2):
        assert command("convert", "in", "-o", out).status == 0
    assert texts_in(out) == {"a.jsonl": ["Text."]}
