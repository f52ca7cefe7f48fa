"""The neural backend as the command line meets it."""

import json
import os
import socket
import subprocess
import sys

import pytest
from neural.toy_corpus import make_corpus

from eventcoref import formats
from eventcoref.cli import main


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(formats.WRITERS["json"](make_corpus("en", 12, seed=1))), encoding="utf-8")
    return path


def training(corpus, *more):
    words = ["train", "--backend", "neural", "--lang", "en", "--corpus", corpus, "--out", corpus.parent / "m"]
    return [str(word) for word in (*words, *more)]


def test_train_and_resolve(encoder, corpus, capsys):
    assert (
        main(training(corpus, "--preset", "ace-joint-lean-base", "--encoder", encoder, "--set", "epochs=1"))
        == 0
    )
    capsys.readouterr()
    model = str(corpus.parent / "m")
    assert main(["resolve", str(corpus), "--model", model, "--given", "triggers", "--format", "json"]) == 0
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len(records) == 12
    assert all(record["events"] for record in records)


def test_a_folder_without_an_encoder_is_named(encoder, corpus, capsys):
    assert main(training(corpus, "--encoder", corpus.parent)) == 1
    assert f"{corpus.parent}: holds no encoder" in capsys.readouterr().err


def test_offline_and_without_a_cached_encoder_one_line_says_so(encoder, corpus):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {
            "HF_HOME": str(corpus.parent / "cache"),
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "no_proxy": "127.0.0.1",
        }
        command = [sys.executable, "-m", "eventcoref", *training(corpus)]
        result = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True)
    assert result.returncode == 1
    complaints = [line for line in result.stderr.splitlines() if not line.startswith("Training")]
    assert len(complaints) == 1
    assert (
        "FacebookAI/roberta-base is not a folder, is not in the cache, and cannot be downloaded"
        in complaints[0]
    )


def test_without_the_extra_one_line_says_how_to_install_it(corpus):
    script = "import sys; sys.modules['peft'] = None; from eventcoref.cli import main; sys.exit(main())"
    result = subprocess.run([sys.executable, "-c", script, *training(corpus)], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].endswith("pip install '.[neural]'")
    assert "Traceback" not in result.stderr
