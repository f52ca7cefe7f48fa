"""The commands, on a corpus in which the gold tense alone decides what corefers."""

import json
import subprocess
import sys
from dataclasses import replace

import lxml.html
import pytest

from eventcoref import formats
from eventcoref.atomic import write_file
from eventcoref.cli import main
from eventcoref.document import Layer
from eventcoref.experiments.report import Report
from eventcoref.experiments.tables import Table


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in words else out

    return run


@pytest.fixture
def analyze(run, tense_corpus, tmp_path):
    def analyze(name, *words, corpus=tense_corpus, **settings):
        shared = "--lang", "en", "--corpus", corpus, "--out", tmp_path / "out", "-j", 1
        return run("analyze", name, *shared, *words, **settings)

    return analyze


def column(result, name, table=0):
    return {next(iter(row.values())): row[name] for row in result["tables"][table]["rows"]}


def copy(source, target, change):
    documents = map(change, formats.read(source))
    target.write_text("".join(formats.WRITERS["json"](documents)), encoding="utf-8")
    return target


def unlinked(document):
    return replace(document, event_mentions=[replace(m, chain="") for m in document.event_mentions])


def test_score_compares_two_systems(run, tense_corpus, tmp_path):
    key = tense_corpus / "train.jsonl"
    other = copy(key, tmp_path / "other.jsonl", unlinked)
    result = run("score", key, key, "--against", other, "--json")
    assert result["avg_f"] == 100
    assert result["intervals"]["avg_f"] == [100, 100]
    assert result["comparison"]["b3"]["difference"] == pytest.approx(50)  # its recall is a third
    assert result["comparison"]["b3"]["p"] < 0.01
    assert run("score", key, other, "--singletons", "removed", "--json")["b3"]["f1"] == 0
    assert "no document of the response" in run("score", key, tense_corpus / "test.jsonl", status=1)


@pytest.mark.parametrize("name", ["apf", "tbf"])
def test_score_reads_a_response_that_has_no_text(run, tense_corpus, tmp_path, name):
    writer = formats.WRITERS[name]
    for document in formats.read(tense_corpus / "test.jsonl"):
        (tmp_path / f"{document.id}{writer.suffix}").write_text("".join(writer([document])), encoding="utf-8")
    assert run("score", tense_corpus / "test.jsonl", tmp_path, "--json")["avg_f"] == 100


def test_evaluate_scores_the_test_split_beside_the_baseline(run, tense_corpus, tense_model):
    words = "evaluate", "--corpus", tense_corpus, "--model", tense_model, "--given", "attributes"
    result = run(*words, "--curve", "--json")
    assert (result["documents"], result["avg_f"]) == (6, 100)
    assert result["baseline"]["muc"] == pytest.approx({"recall": 100, "precision": 80, "f1": 800 / 9})
    assert [step["threshold"] for step in result["curve"]] == pytest.approx([n / 10 for n in range(1, 10)])
    assert run(*words, "--threshold", 0, "--json")["muc"]["precision"] == 80
    assert "baseline F1" in run(*words)


def test_crossval_keeps_predictions_and_resumes(run, tense_corpus, tmp_path):
    words = "crossval", "--lang", "en", "--corpus", tense_corpus, "--folds", 2, "--json"
    result = run(*words, "--out", tmp_path, "-j", 1)
    assert result["documents"] == 16
    assert len(result["spread"]["avg_f"]["folds"]) == 2
    pooled = tmp_path / "all.jsonl"
    pooled.write_bytes(b"".join((tmp_path / f"fold{n}.jsonl").read_bytes() for n in (1, 2)))
    assert run("score", tense_corpus / "train.jsonl", pooled, "--json")["avg_f"] == pytest.approx(
        result["avg_f"]
    )

    first, second = sorted((tmp_path / "predictions").iterdir())
    second.write_bytes(second.read_bytes()[:500])
    written = first.stat().st_mtime_ns
    assert run(*words, "--out", tmp_path, "-j", 1) == result
    assert first.stat().st_mtime_ns == written
    assert run(*words, "--out", tmp_path / "parallel", "-j", 2) == result
    assert run(*words, "--out", tmp_path, "-j", 1, "--given", "attributes")["avg_f"] == 100 > result["avg_f"]


def test_results_are_never_written_among_the_labels(run, tense_corpus, tmp_path):
    fold = copy(tense_corpus / "train.jsonl", tmp_path / "fold1.jsonl", lambda document: document)
    for corpus, out in ((fold, tmp_path), (tmp_path, tmp_path / "runs")):
        assert "another --out" in run("crossval", "--lang", "en", "--corpus", corpus, "--out", out, status=2)


def test_table_1_and_the_ablation_blame_the_attributes(analyze, tense_corpus, tmp_path):
    result = analyze("oracles", "--test", tense_corpus, "--json")
    scores = column(result, "CoNLL")
    assert [label.split(".")[0] for label in scores] == ["1", "2a", "2b", "2c", *"34567"]
    assert scores.pop("1. All gold") == 100
    assert max(scores.values()) < 90
    runs = {run["label"].split(".")[0]: run for run in result["runs"]}
    assert set(runs["2a"]["training"]["given"]) - set(runs["2a"]["given"]["layers"]) == {"attributes"}
    assert runs["2b"]["training"]["without"] == ["attributes"]
    assert runs["6"]["given"]["layers"] == ["subtypes", "triggers"]
    assert runs["7"]["given"]["layers"] == runs["7"]["training"]["given"] == []
    assert runs["2a"]["t_test_p"] < 0.05
    assert column(result, "baseline F1", 2)["tense"] == 50
    assert result["settings"]["training"]["features"] == "paper"
    assert result["settings"]["signature"].startswith("chen-ng")
    assert json.loads((tmp_path / "out/oracles.json").read_text("utf-8")) == result

    scores = column(analyze("ablation", "--test", tense_corpus, "--json"), "CoNLL")
    assert len(scores) == 12
    worse = [label for label, score in scores.items() if score < 100]
    assert worse == ["System attributes", "All gold, without the features 'attributes'"]


def test_lu_ng_oracles_with_a_trained_model(analyze, tense_corpus, tense_model, tmp_path):
    result = analyze("oracles", "--paper", "lu-ng", "--model", tense_model, "--test", tense_corpus, "--json")
    runs = {run["label"]: run["scores"] for run in result["runs"]}
    assert len(runs) == 11
    assert runs["Tense agreement"]["muc"]["precision"] == 100 > runs["None"]["muc"]["precision"]
    assert runs["Polarity agreement"] == runs["Subtype agreement"] == runs["None"]
    assert not (tmp_path / "out/cache").exists()


def test_errors_are_none_with_gold_layers_and_otherwise_of_time(analyze, tense_corpus, tense_model):
    words = "errors", "--model", tense_model, "--test", tense_corpus, "--json"
    assert analyze(*words)["errors"] == []
    wrong = [error for error in analyze(*words, "--given", "")["errors"] if error["error"] == "wrong"]
    assert {error["kind"] for error in wrong} == {"time"}
    assert "[attacked]" in wrong[0]["mentions"][0]["context"]


def test_classes_and_stats(analyze, tense_corpus, tense_model):
    result = analyze(
        "classes", "--model", tense_model, "--test", tense_corpus, "--given", "attributes", "--json"
    )
    assert {name: n for name, n in column(result, "mentions").items() if n} == {"LM&SP": 24, "SNA": 12}
    assert column(result, "resolution accuracy")["LM&SP"] == 100
    assert list(column(analyze("stats", "--json"), "test").values()) == [6, 36, 12]


def test_variants_without_knowledge_cannot_use_the_tense(analyze, tense_corpus):
    result = analyze("variants", "--test", tense_corpus, "--given", "attributes,arguments", "--json")
    assert [score == 100 for score in column(result, "AVG-F").values()] == [False, False, True, True]


def test_perturb_repeats_as_the_paper_does_and_names_missing_layers(analyze, tense_corpus, tmp_path):
    layers = frozenset({Layer.TRIGGERS, Layer.SUBTYPES, Layer.ATTRIBUTES, Layer.CHAINS})

    def without_entities(document):
        events = [replace(mention, arguments=[]) for mention in document.event_mentions]
        return replace(document, mentions=[], event_mentions=events, layers=layers)

    corpus = copy(tense_corpus / "train.jsonl", tmp_path / "events.jsonl", without_entities)
    result = analyze("perturb", "--test", tense_corpus, "--given", "attributes", "--json", corpus=corpus)
    assert column(result, "runs") == {
        "No perturbation": 1,
        "Triggers": 3,
        "Verbs": 1,
        "Adjectives and adverbs": 1,
    }
    assert set(column(result, "AVG-F").values()) == {100}
    assert [run["perturbation"]["seed"] for run in result["runs"][1:4]] == [0, 1, 2]
    assert "lacks entity-chains, arguments" in result["tables"][0]["notes"][0]
    assert "mentions, entity-types, entity-chains, arguments" in analyze("oracles", corpus=corpus, status=1)


def test_on_ace_the_papers_figures_stand_beside_the_users(analyze, tense_corpus, tmp_path):
    ids = iter(["CNN_CF_20030303.1900.00", *(f"other{n}" for n in range(15))])
    writer = formats.WRITERS["apf"]
    for document in formats.read(tense_corpus / "train.jsonl"):
        document.id = next(ids)
        for suffix, content in writer.files(document).items():
            write_file(tmp_path / "ace" / f"{document.id}{suffix}", content)
    assert column(analyze("stats", "--json", corpus=tmp_path / "ace"), "paper's train")["Documents"] == 529


@pytest.mark.parametrize(
    "words",
    [
        ["classes", "--model", "en"],
        ["oracles", "--given", "triggers"],
        ["stats", "--paper", "lu-ng"],
        ["variants", "--encoders", "one"],
        ["variants", "--encoders", "one,two"],
        ["variants", "--backend", "neural", "--encoders", "one,two", "--encoder", "three"],
        ["variants", "--features", "paper"],
        ["stats", "--extra", "starter"],
        ["perturb", "--repeats", "0"],
    ],
)
def test_a_wrong_call_gets_one_line(analyze, words):
    assert analyze(*words, status=2).count("\n") == 1


def test_users_text_stays_text_in_every_report(tmp_path):
    pytest.importorskip("matplotlib")
    label = "<script>$a_b$ | 100% \\input{x} 袭击\x1b[2J"
    Report("Title", [Table("T", ["", "F1"], [[label, 12.34]], plotted=["F1"])]).save(
        tmp_path, "r", {"a": label}
    )
    page = lxml.html.fromstring((tmp_path / "r.html").read_text("utf-8"))
    assert not page.xpath("//script")
    assert [cell.text for cell in page.xpath("//td")] == [label.replace("\x1b", ""), "12.3"]
    assert label.replace("\x1b", "") in page.xpath("//svg")[0].text_content()
    assert r"| \<script\>\$a\_b\$ \| 100% \\input{x} 袭击\[2J | 12.3 |" in (tmp_path / "r.md").read_text(
        "utf-8"
    )
    assert r"\$a\_b\$ \textbar{} 100\% \textbackslash{}input\{x\}" in (tmp_path / "r.tex").read_text("utf-8")


def test_the_report_comes_without_matplotlib(tense_corpus, tmp_path):
    script = "import sys; sys.modules['matplotlib'] = None; from eventcoref.cli import main; sys.exit(main())"
    words = ["analyze", "stats", "--lang", "en", "--corpus", tense_corpus, "--out", tmp_path]
    subprocess.run([sys.executable, "-c", script, *words], check=True, capture_output=True)
    page = (tmp_path / "stats.html").read_text("utf-8")
    assert "<table>" in page
    assert "<svg" not in page
