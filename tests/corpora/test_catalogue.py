"""Fetching, from a server that the tests start on loopback."""

import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from eventcoref import catalogue, formats
from eventcoref.catalogue import Entry, FetchError, Origin
from eventcoref.cli import main

FILES = {"data/一.txt": b"one", "lists/dev.txt": b"two"}
DIGEST = "".join(f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in FILES.items())
ORIGINS = Origin("a/b", "c0", files=r"data/.+\.txt"), Origin("a/c", "c1", path="x/dev.txt", into="lists")
TOY = Entry("toy", "a toy", "en", 1, "CC0", "nobody", 6, hashlib.sha256(DIGEST.encode()).hexdigest(), ORIGINS)
ARCHIVE, LIST = "/a/b/archive/c0.zip", "/a/c/raw/c1/x/dev.txt"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (body := self.server.pages.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        members = {"b-c0/data/一.txt": b"one", "b-c0/code.py": b"", "b-c0/data/../../../escaped.txt": b""}
        server.pages, server.asked, server.withheld = {ARCHIVE: zipped(members), LIST: b"two"}, [], 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_only_the_wanted_files_are_kept_and_they_come_once(server, tmp_path):
    for _ in range(2):
        assert catalogue.fetch(TOY, tmp_path / "in", server.url) == tmp_path / "in/toy"
    assert contents(tmp_path) == {f"in/toy/{name}": content for name, content in FILES.items()}
    assert server.asked == [ARCHIVE, LIST]


@pytest.mark.parametrize(
    ("pages", "withheld", "message"),
    [
        ({LIST: b"TWO"}, 0, "fails its checksum"),
        ({ARCHIVE: zipped({"b-c0/data/big.txt": b"0" * 1000})}, 0, "fails its checksum"),
        ({ARCHIVE: b"<html>Sign in</html>"}, 0, "not a whole zip archive"),
        ({LIST: None}, 0, r"dev.txt: can't be downloaded \(Not Found\)"),
        ({}, 5, "broke off"),
    ],
)
def test_a_failed_fetch_leaves_nothing(server, tmp_path, pages, withheld, message):
    server.pages |= pages
    server.withheld = withheld
    with pytest.raises(FetchError, match=message):
        catalogue.fetch(TOY, tmp_path, server.url)
    assert not list(tmp_path.iterdir())


def test_a_changed_copy_is_never_overwritten(server, tmp_path):
    (catalogue.fetch(TOY, tmp_path, server.url) / "lists/dev.txt").write_text("mine")
    with pytest.raises(FetchError, match="move it away"):
        catalogue.fetch(TOY, tmp_path, server.url)
    assert (tmp_path / "toy/lists/dev.txt").read_text() == "mine"


def test_the_checksums_are_those_of_the_real_corpora(corpora):
    for entry in catalogue.entries().values():
        assert entry.is_in(corpora / entry.name)
    assert not replace(catalogue.entries()["umr_zh"], sha256="0" * 64).is_in(corpora / "umr_zh")


@pytest.mark.parametrize(("name", "top"), [("umr_zh", "umr-data-2aaf4b6/"), ("meantime", "")])
def test_the_command_fetches_a_corpus_that_reads(server, corpora, tmp_path, capsys, monkeypatch, name, top):
    entry = catalogue.entries()[name]
    archive = zipped({top + path: content for path, content in contents(corpora / name).items()})
    server.pages = {entry.sources[0].url(""): archive}
    monkeypatch.setenv("EVENTCOREF_CORPORA", str(tmp_path))
    assert main(["corpora", "fetch", name, "--mirror", server.url]) == 0
    output = capsys.readouterr()
    assert output.out == f"{tmp_path / name}\n" and entry.licence in output.err
    assert len(formats.read_corpus(tmp_path / name).documents) == entry.documents


def test_the_list_gives_licences_and_a_wrong_name_the_choices(capsys):
    assert main(["corpora", "list"]) == 0
    assert "licence: CC BY 3.0; from cltl/EventStoryLine at 715932b" in capsys.readouterr().out
    assert main(["corpora", "fetch", "ace2005"]) == 2
    assert "ecbplus" in capsys.readouterr().err
