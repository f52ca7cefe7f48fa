"""Lu and Ng's Table 4: how well each kind of gold mention is found and resolved."""

from collections import Counter
from collections.abc import Iterable, Sequence

from eventcoref.document import EventMention, Layer
from eventcoref.errors import InputError
from eventcoref.experiments import published
from eventcoref.experiments.folds import layer_names, require_layers, shared_layers
from eventcoref.experiments.links import Judged, judge
from eventcoref.experiments.report import Report
from eventcoref.experiments.rows import LINKED
from eventcoref.experiments.study import Study
from eventcoref.experiments.tables import Cell, Table, percent
from eventcoref.given import shared_roles

CLASSES = (
    "LM&SP",
    "LM",
    "SP",
    *(f"SD{distance}, CA{shared}" for distance in ("≤1", ">1") for shared in (">1", "=1", "=0")),
    "SNA",
    "UNA",
)
_LEGEND = (
    "LM: an antecedent has the same lemma. SP: the pair corefers somewhere in training.",
    "SD: sentences to the closest antecedent. CA: roles with coreferent arguments.",
    "SNA, UNA: not anaphoric, and seen or unseen as a trigger in training.",
    "Size is in % of all mentions, recall in % of the class, and accuracy in % of those that were found.",
)


def classes(study: Study, *, on_ace: bool = False) -> Report:
    require_layers(study.keys, LINKED, "classes")
    if not all(fold.train for fold in study.folds):
        raise InputError(
            "classes asks what the model saw in training; name those documents with --corpus, "
            "and the test documents with --test"
        )
    (outcome,) = study.perform([study.default_run])
    notes = list(_LEGEND)
    if missing := frozenset({Layer.ARGUMENTS, Layer.ENTITY_CHAINS}) - shared_layers(study.keys):
        notes.append(f"CA is too low, as the corpus lacks {layer_names(missing)}.")
    table = class_table(judge(study, outcome.predictions), notes)
    if on_ace:
        table = table.beside(["paper's size", "paper's accuracy", "paper's recall"], published.LU_NG_CLASSES)
    return Report("Resolution classes, after Lu and Ng (2021)", [table], {"scores": outcome.scores.as_dict()})


def class_table(documents: Iterable[Judged], notes: Sequence[str] = ()) -> Table:
    sizes, found, resolved = Counter[str](), Counter[str](), Counter[str]()
    for judged in documents:
        for chain in judged.chains:
            for place, mention in enumerate(chain):
                name = _class_of(mention, chain[:place], judged)
                sizes[name] += 1
                if own := judged.found.get(mention):
                    found[name] += 1
                    antecedent = judged.antecedents.get(own)
                    resolved[name] += judged.is_right(antecedent, own) if antecedent else not place
    rows: list[list[Cell]] = [
        [
            name,
            sizes[name],
            percent(sizes[name], sizes.total()),
            percent(resolved[name], found[name]),
            percent(found[name], sizes[name]),
        ]
        for name in CLASSES
    ]
    header = ["class", "mentions", "size", "resolution accuracy", "trigger recall"]
    return Table("Gold mentions by resolution class", header, rows, notes, header[2:])


def _class_of(mention: EventMention, antecedents: Sequence[EventMention], judged: Judged) -> str:
    if not antecedents:
        return "SNA" if judged.seen.trigger(mention) else "UNA"
    evidence = {
        (judged.same_lemma(earlier, mention), judged.seen.pair(earlier, mention)) for earlier in antecedents
    }
    for name, signs in (("LM&SP", (True, True)), ("LM", (True, False)), ("SP", (False, True))):
        if signs in evidence:
            return name
    distance = judged.words.sentence(mention) - judged.words.sentence(antecedents[-1])
    shared = max(sum(shared_roles(earlier, mention).values()) for earlier in antecedents)
    return f"SD{'≤1' if distance <= 1 else '>1'}, CA{'>1' if shared > 1 else f'={shared}'}"
