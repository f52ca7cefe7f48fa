"""The wheel works outside the checkout, and the Makefile calls the command rightly."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("eventcoref", "corpora", "features", "models")


def test_the_wheel_holds_every_file_and_resolves_outside_the_checkout():
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, Path("source", folder), ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / file, "source")
    python = [sys.executable, "-m"]
    subprocess.run([*python, "build", "--wheel", "--no-isolation", "--outdir", "dist", "source"], check=True)
    (wheel,) = Path("dist").iterdir()
    subprocess.run(
        [*python, "pip", "install", "--no-deps", "--no-index", "--target", "site", wheel], check=True
    )
    for folder in PACKAGES:
        installed = Path("site/eventcoref", folder.removeprefix("eventcoref"))
        files = (path for path in Path("source", folder).rglob("*") if path.is_file())
        assert [f for f in files if not (installed / f.relative_to(f"source/{folder}")).exists()] == []

    # -S keeps out the hook by which an editable install would lead back to the checkout.
    paths = os.pathsep.join([str(Path("site").absolute()), sysconfig.get_path("purelib")])
    examples = sorted(Path("site/eventcoref/corpora/examples").glob("??.xml"))
    call = [sys.executable, "-S", "site/bin/eventcoref", "resolve", *examples, "--format", "json"]
    output = subprocess.check_output(call, env={**os.environ, "PYTHONPATH": paths})
    found = {record["language"] for record in map(json.loads, output.splitlines()) if record["events"]}
    assert found == {"zh", "en"}


@pytest.fixture
def make(save):
    """Run make with an environment whose command only says how it was called."""
    save("setup.cfg", "")
    save("venv/bin/python", '#!/bin/sh\necho "python $*"').chmod(0o755)
    save("venv/bin/eventcoref", '#!/bin/sh\nprintf "[%s]" "LANG=$LANG" "$@"').chmod(0o755)

    def run(*words, **variables):
        call = ["make", "--silent", "--file", ROOT / "Makefile", "VENV=venv", *words]
        environment = {"PATH": os.environ["PATH"], **variables}
        return subprocess.run(call, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("locale", ["en_US.UTF-8", "zh"])
def test_the_locale_is_never_taken_for_the_language(make, locale):
    result = make("train", LANG=locale)
    assert result.returncode and "LANG=zh" in result.stderr and not result.stdout


def test_the_language_stays_out_of_the_environment(make):
    assert "[LANG=][crossval][--lang][zh][--corpus][starter]" in make("crossval", "LANG=zh").stdout


def test_a_corpus_may_have_spaces_and_a_backend_brings_its_extra(make):
    Path("ACE 2005").mkdir()
    output = make("train", "LANG=en", "CORPUS=ACE 2005", "ARGS=--backend=neural").stdout
    assert "[--corpus][ACE 2005][--out][runs/en/model][--backend=neural]" in output and ".[neural]" in output
