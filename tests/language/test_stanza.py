"""The stanza analyser, against real pipelines whose tiny models are trained here."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import fields
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eventcoref
from eventcoref import formats
from eventcoref.cli import main
from eventcoref.document import Document
from eventcoref.errors import ModelError
from eventcoref.language.analyzers import load_analyzer
from eventcoref.language.stanza import StanzaAnalyzer
from eventcoref.language.working import working_copy

pytestmark = pytest.mark.skipif(find_spec("stanza") is None, reason="needs the extra 'stanza'")

TEXTS = {
    "en": "Bush nominated two judges\n\nPresident Bush didn't replace the judges in the\nWashington area.",
    "zh": "美國的學生\n\n中國政府在北京建立了一個新的大\n學，他們也在美國工作。",
}


@pytest.fixture(scope="module", autouse=True)
def models(corpora, tmp_path_factory):
    folder, scratch = tmp_path_factory.mktemp("stanza"), tmp_path_factory.mktemp("scratch")
    script = Path(__file__).parents[1] / "tiny_stanza.py"
    # In a process of its own, as the trainers set global seeds and loggers.
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    subprocess.run(
        [sys.executable, script, corpora, folder, scratch], check=True, cwd=scratch, env=environment
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STANZA_RESOURCES_DIR", str(folder))
        yield folder
    load_analyzer.cache_clear()


@pytest.fixture
def copy(models, tmp_path, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "copy"))
    return shutil.copytree(models, tmp_path / "copy")


def analyze(language, *texts, analyzer=None):
    analyzer = analyzer or load_analyzer("stanza", language)
    return analyzer.analyze([working_copy(Document(text), language) for text in texts])


def check(analysis):
    """What features rely on, whatever the models say."""
    text, count = analysis.working.text, len(analysis.words)
    spans = list(zip(analysis.starts.tolist(), analysis.ends.tolist(), strict=True))
    assert [text[start:end] for start, end in spans] == analysis.words
    assert all(word == word.strip() != "" and "\n" not in word for word in analysis.words)
    assert "".join("".join(analysis.words).split()) == "".join(text.split())
    assert all(len(getattr(analysis, column.name)) == count for column in fields(analysis)[1:])
    sentences = analysis.sentences.tolist()
    assert sorted(set(sentences)) == list(range(len(set(sentences)))) and sentences == sorted(sentences)
    assert analysis.heads.count(-1) == len(set(sentences))
    for token, (head, over) in enumerate(zip(analysis.heads, analysis.phrases, strict=True)):
        assert head == -1 or (head != token and sentences[head] == sentences[token])
        assert over[0] == ("ROOT", sentences.index(sentences[token]), over[0][2])
        assert over[0][2] - over[0][1] == sentences.count(sentences[token])
        assert all(first <= token < after for _, first, after in over)
    assert set(analysis.names) <= {"O", "B-NAME", "I-NAME"}


@pytest.mark.parametrize("language", TEXTS)
def test_every_column_is_filled_and_maps_back(language):
    (analysis,) = analyze(language, TEXTS[language])
    check(analysis)
    assert analysis.sentences[-1] >= 1
    starts, ends = analysis.working.to_original(analysis.starts, analysis.ends)
    original = "".join(TEXTS[language][start:end] for start, end in zip(starts, ends, strict=True))
    assert original.replace("\n", "") == "".join(TEXTS[language].split())


@pytest.mark.parametrize(("language", "code"), [("en", "en"), ("zh", "zh-hans")])
def test_the_columns_say_what_stanza_says(models, language, code):
    import stanza

    paragraphs = (models / code / "train.txt").read_text("utf-8").split("\n\n")[:12]
    (analysis,) = analyze(language, "\n\n".join(paragraphs))
    text = analysis.working.text.replace("\n", "\n\n")
    parsed = stanza.Pipeline(language, str(models), download_method=None, verbose=False)(text)
    words, ours = list(parsed.iter_words()), analysis.words
    assert list(zip(ours, analysis.tags, analysis.parts, analysis.relations, strict=True)) == [
        (word.text, word.xpos, word.upos, word.deprel) for word in words
    ]
    steps = [head - token if head >= 0 else None for token, head in enumerate(analysis.heads)]
    assert steps == [word.head - word.id if word.head else None for word in words]
    firsts = [word for word, name in zip(ours, analysis.names, strict=True) if name.startswith("B-")]
    assert firsts == [entity.words[0].text for entity in parsed.ents] != []
    theirs = set()
    for sentence in parsed.sentences:
        sentence.constituency.visit_preorder(internal=lambda n: theirs.add((n.label, *n.leaf_labels())))
    phrases = {(label, *ours[first:after]) for over in analysis.phrases for label, first, after in over}
    assert phrases == theirs and len(phrases) > 2 * len(set(analysis.sentences))


def test_english_has_lemmas_and_the_words_of_a_contraction():
    (analysis,) = analyze("en", "Police don't know. They were in Iraq.")
    assert analysis.words[1:3] == ["do", "n't"]
    assert analysis.lemmas[analysis.words.index("were")] == "be"


def test_an_expansion_that_the_text_does_not_spell_stays_one_token(copy):
    import torch

    file = copy / "en/mwt/tiny.pt"
    model = torch.load(file, weights_only=True)
    model["dict"]["don't"] = "do not"
    torch.save(model, file)
    (analysis,) = analyze("en", "Police don't know. They were in Iraq.", analyzer=StanzaAnalyzer("en"))
    check(analysis)
    assert analysis.words[:3] == ["Police", "don't", "know"]


@pytest.mark.parametrize("language", TEXTS)
@settings(max_examples=25)
@given(text=st.text("don't ab.\n\x85\x90\u200b\ufffd(炸死。，😀", max_size=40))
def test_any_text_is_analysed(language, text):
    check(analyze(language, text)[0])


def test_an_endless_sentence_is_cut():
    (analysis,) = analyze("en", "wonderful " * 200 + "x" * 1600)
    check(analysis)
    assert analysis.sentences[-1] >= 2


def test_a_text_does_not_depend_on_its_batch():
    (alone,), (_, _, among) = analyze("en", TEXTS["en"]), analyze("en", "", "Another text.", TEXTS["en"])
    assert (alone.words, alone.heads, alone.phrases) == (among.words, among.heads, among.phrases)


def test_constituents_and_names_are_optional_and_the_identity_says_so(copy):
    assert "(tokenize, pos, lemma, depparse, constituency, ner; " in StanzaAnalyzer("zh").identity
    for processor in ("constituency", "ner"):
        shutil.rmtree(copy / "zh-hans" / processor)
    analyzer = StanzaAnalyzer("zh")
    (analysis,) = analyze("zh", TEXTS["zh"], analyzer=analyzer)
    assert analysis.phrases is None and analysis.names is None and analysis.heads
    assert "(tokenize, pos, lemma, depparse; " in analyzer.identity


def test_other_model_files_give_another_identity(copy):
    before, resources = StanzaAnalyzer("en").identity, json.loads((copy / "resources.json").read_text())
    resources["en"]["pos"]["tiny"]["md5"] = "0" * 32
    (copy / "resources.json").write_text(json.dumps(resources))
    assert StanzaAnalyzer("en").identity != before


@pytest.mark.parametrize("file", ["resources.json", "zh-hans/depparse/tiny.pt", "zh-hans/pretrain/tiny.pt"])
@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:200])])
def test_missing_or_damaged_models_give_the_command_that_fetches_them(copy, file, harm):
    harm(copy / file)
    with pytest.raises(
        ModelError, match=r"""\A.*python -c "import stanza; stanza.download\('zh-hans'\)"\Z"""
    ):
        StanzaAnalyzer("zh")


QUIET = """
import logging, sys
sys.addaudithook(lambda event, args: event in ("socket.connect", "socket.getaddrinfo") and print(event))
from eventcoref.document import Document
from eventcoref.language.stanza import StanzaAnalyzer
from eventcoref.language.working import working_copy

def state():
    return [(log.level, list(log.handlers), log.propagate) for log in map(logging.getLogger, ("", "stanza"))]

before = state()
assert StanzaAnalyzer("en").analyze([working_copy(Document("Police came."), "en")])[0].words
assert state() == before
"""


def test_nothing_is_printed_logged_or_downloaded():
    result = subprocess.run([sys.executable, "-c", QUIET], capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_without_the_extra_one_line_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(eventcoref.errors.MissingExtraError, match=r"pip install '\.\[stanza\]'"):
        StanzaAnalyzer("en")


@pytest.mark.parametrize(("language", "features"), [("en", "extended"), ("zh", "paper")])
def test_a_model_trains_saves_loads_and_resolves(tmp_path, capsys, language, features):
    documents = list(islice(formats.read_corpus("starter", language).documents, 12))
    corpus, folder = tmp_path / "corpus.jsonl", tmp_path / "model"
    corpus.write_text("".join(formats.WRITERS["json"](documents)), "utf-8")
    arguments = ["--lang", language, "--corpus", str(corpus), "--features", features, "--out", str(folder)]
    assert main(["train", "--analyzer", "stanza", *arguments]) == 0, capsys.readouterr().err
    resolver = eventcoref.load(folder)
    assert resolver.manifest.settings["analyzer_identity"].startswith(f"stanza-{language}")
    found = {mention.span for mention in resolver(documents[0].blank()).event_mentions}
    assert found & {mention.span for mention in documents[0].event_mentions}
