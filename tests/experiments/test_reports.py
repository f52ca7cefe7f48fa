"""What a report tells its reader: examples, p values, and the notes on how its figures were made."""

import json
from dataclasses import replace

import pytest
from marked_text import marked

from eventcoref.cli import main
from eventcoref.document import Layer
from eventcoref.errors import InputError
from eventcoref.experiments.folds import Fold
from eventcoref.experiments.link_errors import errors, in_context
from eventcoref.experiments.oracles import UPSTREAM, ablation, chen_ng_oracles, lu_ng_oracles
from eventcoref.experiments.score_tables import comparison_table, comparisons
from eventcoref.experiments.study import Study
from eventcoref.experiments.tables import Table
from eventcoref.experiments.variants import variants
from eventcoref.given import Given
from eventcoref.resolver import Training
from eventcoref.scoring import score

STORY = "{Ray|r PER} [shot|A Attack Attacker=r] at them. {He|r PER} [fired|A Attack Attacker=r] twice."


class Untrained(Study):
    """Answers with the key, so that nothing is trained."""

    def _predict(self, runs):
        folds = list(enumerate(self.folds))
        return {self._file_name(number, run): list(fold.test) for run in runs for number, fold in folds}


def study(*, without=(), folds=1, backend="classical", **settings):
    documents = [replace(marked(STORY), id=str(n), layers=frozenset(Layer) - set(without)) for n in range(4)]
    parts = [Fold(documents, [], documents[n::folds]) for n in range(folds)]
    return Untrained(folds=parts, training=Training(language="en", backend=backend), **settings)


def notes(report, table=0):
    return " ".join(report.tables[table].notes)


@pytest.mark.parametrize(
    ("text", "width", "expected"),
    [
        ("The Greek police [charged|A Attack] the officers today.", 11, "…police [charged] the…"),
        (
            "The Greek police [charged|A Attack] the officers today.",
            13,
            "…Greek police [charged] the officers…",
        ),
        (" Police [charged|A Attack] him.\n", 45, "Police [charged] him."),
        ("An apparent murder-[suicide|A Die]s", 3, "…[suicide]s"),
        ("他们昨天在北京[开会|A Meet]，讨论了贸易。", 3, "…在北京[开会]，讨论…"),
        ("他们在2008年[开会|A Meet]，WTO也在。", 3, "…年[开会]，…"),
    ],
)
def test_an_example_is_cut_between_words(text, width, expected):
    document = marked(text)
    assert in_context(document, document.event_mentions[0], width) == expected


def test_an_example_keeps_to_its_stretch_of_prose():
    document = replace(marked("id_7 NEWS\nPolice [charged|A Attack] him\nFOOTER"), prose=((10, 28),))
    assert in_context(document, document.event_mentions[0], 45) == "Police [charged] him"


def test_a_small_p_is_never_zero():
    table = Table("T", ["", "p value"], [["a", 0.00004], ["b", 0.0126], ["c", None]], p_values=["p value"])
    assert table.as_text().splitlines()[-3:] == ["a   <0.001", "b    0.013", "c        -"]
    assert r"| a | \<0.001 |" in table.as_markdown()
    assert r"a & \textless{}0.001" in table.as_latex()
    assert table.as_dict()["rows"][0]["p value"] == 0.00004


def test_every_table_of_tests_marks_its_p_values():
    assert lu_ng_oracles(study()).tables[0].p_values == ["p, t-test", "p, randomisation"]
    scores = score(study().keys, study().keys)
    assert comparison_table(scores, scores, comparisons(scores, scores)).p_values == ["p"]


def test_latex_wraps_a_column_of_sentences():
    assert r"{lp{.5\textwidth}r}" in Table("T", ["", "text", "n"], [["a", "word " * 20, 1]]).as_latex()


def test_the_t_test_says_how_many_pairs_it_has():
    assert "pairs 2 folds" in notes(lu_ng_oracles(study(folds=2)))
    assert "pairs 4 documents" in notes(lu_ng_oracles(study()))


def test_argument_agreement_needs_entity_chains():
    report = lu_ng_oracles(study(without={Layer.ENTITY_CHAINS}))
    assert "Argument agreement" not in report.tables[0].column("")
    assert "Argument agreement: left out, as the corpus lacks entity-chains" in notes(report)


@pytest.mark.parametrize("analysis", [chen_ng_oracles, ablation])
def test_a_backend_without_feature_groups_says_why_rows_are_missing(analysis):
    assert "no groups of features" in notes(analysis(study(backend="neural")))
    assert notes(analysis(study())) == ""


def test_variants_name_their_encoders_and_what_the_rich_ones_lack():
    report = variants(study(without={Layer.ATTRIBUTES}, backend="neural"), encoders=["six", "twelve"])
    assert "base encoder is six, and the large one twelve" in notes(report)
    assert "learn no attributes" in notes(report)
    assert notes(variants(study())) == ""


def test_errors_say_what_distorts_their_kinds():
    assert "are unreliable" in notes(errors(study(without={Layer.ENTITY_CHAINS})))
    whole = study(given=Given(UPSTREAM))
    assert len(errors(whole).tables[0].notes) == 2
    assert "No training documents" in notes(errors(replace(whole, folds=[Fold([], [], whole.keys)])))
    with pytest.raises(InputError, match=r"takes arguments as gold.*--given"):
        errors(study(without={Layer.ARGUMENTS}, given=Given(UPSTREAM)))


def test_every_file_says_how_its_figures_were_made(tense_corpus, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Study, "_predict", Untrained._predict)
    words = ["--corpus", tense_corpus, "--folds", 2, "--given", "triggers", "--date", "2024-03-09"]
    assert main(list(map(str, ["analyze", "classes", "--lang", "en", "--out", tmp_path, *words]))) == 0
    setup = "16 test documents in 2 folds, the classical backend, seed 0. Gold layers: triggers. Scoring: kbp"
    assert setup in capsys.readouterr().out
    for suffix in ("md", "tex", "html"):
        assert setup in (tmp_path / f"classes.{suffix}").read_text("utf-8")
    assert json.loads((tmp_path / "classes.json").read_text("utf-8"))["settings"]["date"] == "2024-03-09"
