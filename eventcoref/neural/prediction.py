"""Let one network add its layers to drafts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import numpy as np
import torch

from eventcoref.dating import stamp_times
from eventcoref.document import Argument, EventMention, Layer, Mention
from eventcoref.given import Draft
from eventcoref.neural.constraints import are_consistent
from eventcoref.neural.finding import Sheet, find_mentions, read_spans
from eventcoref.neural.heads import Beliefs, Ranking
from eventcoref.neural.linking import Calibration, Link, Rankings, Rules, form_chains
from eventcoref.neural.network import Network
from eventcoref.neural.nodes import FIRST_VALUE, Node, Passage, Table
from eventcoref.neural.settings import Settings
from eventcoref.neural.tasks import Task, layers_of

GROUP_SUBWORDS = 50_000  # drafts are read in groups of about this size, which bounds memory
TABLE_NODES = 1024  # those compared at once, each with each
HISTORY_NODES = 512  # how many earlier ones a table repeats, when a document needs several
# The nodes of several documents in one table. A processor pays for each pair, and a GPU for each call.
BATCH_NODES = {"cpu": 128, "cuda": TABLE_NODES}

_FOUND_WITH_SPANS = (Layer.MENTIONS, Layer.ENTITY_TYPES, Layer.TRIGGERS, Layer.SUBTYPES)
_Item = TypeVar("_Item")


@dataclass(eq=False)
class Job:
    """A draft, with what the networks have found that a document has no place for."""

    draft: Draft
    rankings: Rankings = field(default_factory=Rankings)
    is_anaphoric: dict[EventMention, bool] = field(default_factory=dict)  # only in a pipeline


@dataclass(eq=False)
class _Block:
    """A passage to judge. The nodes before `fresh` were judged earlier, and are here as antecedents."""

    job: Job
    passage: Passage
    offset: int  # of its first node among the document's
    fresh: int


@torch.inference_mode()
def predict(network: Network, jobs: Sequence[Job], layers: Collection[Layer]) -> None:
    """Settle those of the model's `layers` that are the network's, but for the chains of events."""
    network.eval()
    own = [layer for layer in Layer if layer in layers and layer in layers_of(network.tasks) - {Layer.CHAINS}]
    pairs = ((job, Sheet(job.draft, network.splitter(job.draft.document))) for job in jobs)
    for group in _gathered(((pair, len(pair[1].subwords.ids)) for pair in pairs), GROUP_SUBWORDS):
        sheets = [sheet for _, sheet in group]
        states = read_spans(network, sheets)
        if network.proposes:
            find_mentions(network, sheets, states)
        blocks: dict[frozenset[Layer], list[_Block]] = defaultdict(list)
        for job, sheet in group:
            # Given labels go in first, so that the heads see them.
            for layer in Layer:
                if layer in job.draft.given or (layer in own and layer in _FOUND_WITH_SPANS):
                    job.draft.settle(layer)
            job.rankings = Rankings()
            blocks[job.draft.given.layers] += _blocks(job, sheet, sheet.nodes(network))
        for given, alike in blocks.items():
            sized = ((block, len(block.passage.nodes)) for block in alike)
            for batch in _gathered(sized, BATCH_NODES[network.device.type]):
                table = Table([block.passage for block in batch], network.inventory, network.device)
                _record(network, batch, table, network.judge(table, states, given), given)
        for job, sheet in group:
            if Task.ENTITY_CHAINS in network.tasks:
                _chain(job.rankings, Rules(by_chain=False, accepts=lambda margin: margin > 0), Mention)
            for layer in own:
                job.draft.settle(layer)
            times = (m for m in job.draft.document.mentions if m.kind == "time" and m in sheet.places)
            words = {time: sheet.subwords.words(*sheet.places[time]) for time in times}
            stamp_times(job.draft, words, network.splitter.language)


def link_events(job: Job, settings: Settings, calibration: Calibration, threshold: float) -> list[Link]:
    """Form the chains of events, from the rankings that `predict` left. It can be called again."""
    draft = job.draft

    def must_link(mention: EventMention) -> bool | None:
        return draft.must_link(mention) if draft.given.anaphoricity else job.is_anaphoric.get(mention)

    def may_link(antecedent: EventMention, anaphor: EventMention) -> bool:
        return draft.may_link(antecedent, anaphor) and (settings.joint or consistent(antecedent, anaphor))

    consistent = partial(are_consistent, is_core=settings.is_core)
    rules = Rules(
        by_chain=settings.linking == "chain",
        one_subtype=settings.one_subtype,
        accepts=lambda margin: calibration(margin) > threshold,
        must_link=must_link,
        may_link=may_link,
    )
    for number, mention in enumerate(draft.document.event_mentions):
        mention.id, mention.antecedent, mention.link_score = str(number), None, None
    links = _chain(job.rankings, rules, EventMention)
    for antecedent, anaphor, margin, is_made in links:
        if is_made:
            anaphor.antecedent, anaphor.link_score = antecedent.id, calibration(margin)
    draft.settle(Layer.CHAINS)
    return links


def _chain(rankings: Rankings, rules: Rules, kind: type[Mention] | type[EventMention]) -> list[Link]:
    chains, links = form_chains(rankings, rules)
    for mention, chain in zip(rankings.mentions, chains, strict=True):
        if isinstance(mention, kind):
            mention.chain = chain
    return links


def _gathered(sized: Iterable[tuple[_Item, int]], limit: int) -> Iterator[list[_Item]]:
    """Consecutive items in lists whose sizes add up to at most a limit, or that have one item."""
    items: list[_Item] = []
    total = 0
    for item, size in sized:
        if items and total + size > limit:
            yield items
            items, total = [], 0
        items.append(item)
        total += size
    if items:
        yield items


def _blocks(job: Job, sheet: Sheet, nodes: list[Node]) -> Iterator[_Block]:
    """One block for an article. A longer text gets overlapping ones, cut between sentences."""
    sentences = sheet.subwords.sentences[[node.first for node in nodes]]
    fresh = 0
    while fresh < len(nodes):
        start = int(sentences.searchsorted(sentences[max(0, fresh - HISTORY_NODES)]))
        end = len(nodes)
        if start + TABLE_NODES < end:
            end = int(sentences.searchsorted(sentences[max(fresh, start + TABLE_NODES)], side="right"))
        yield _Block(job, Passage(job.draft.document, sheet.subwords, nodes[start:end]), start, fresh - start)
        fresh = end


def _record(
    network: Network, blocks: Sequence[_Block], table: Table, beliefs: Beliefs, given: Collection[Layer]
) -> None:
    """Write the decisions about the blocks' fresh nodes."""
    inventory = network.inventory
    attributes = {
        name: scores[:, FIRST_VALUE:].argmax(1).tolist() for name, scores in beliefs.attributes.items()
    }
    details = [scores.cpu().numpy() for scores in beliefs.details]
    arguments = _arguments(table, beliefs.roles, inventory.roles) if Layer.ARGUMENTS not in given else {}
    candidates = _candidates(beliefs.links) if beliefs.links else []
    anaphoricity = beliefs.anaphoricity.tolist() if network.tasks == {Task.ANAPHORICITY} else None
    opening = 0
    for block in blocks:
        for number in range(opening + block.fresh, opening + len(block.passage.nodes)):
            mention = table.mentions[number]
            if isinstance(mention, EventMention):
                found = {name: inventory.attributes[name][best[number]] for name, best in attributes.items()}
                mention.attributes = found | mention.attributes
                mention.arguments += arguments.get(number, ())
                if anaphoricity:
                    block.job.is_anaphoric[mention] = anaphoricity[number] > 0
            elif mention and details:
                _describe(mention, network, details[0][number], details[1][number])
            if candidates:
                block.job.rankings.mentions.append(mention)
                shift = block.offset - opening
                ranked = candidates[number][: None if isinstance(mention, EventMention) else 1]
                block.job.rankings.candidates.append([(other + shift, margin) for other, margin in ranked])
        opening += len(block.passage.nodes)


def _describe(mention: Mention, network: Network, subtypes: np.ndarray, forms: np.ndarray) -> None:
    """Choose a subtype among those of the mention's type, and an entity's form."""
    known = network.inventory
    fitting = [
        (subtypes[n], name)
        for n, (parent, name) in enumerate(known.entity_subtypes)
        if parent == mention.type
    ]
    if fitting and mention.subtype is None:
        mention.subtype = max(fitting)[1]
    if known.forms and mention.kind == "entity" and mention.form is None:
        mention.form = known.forms[forms.argmax()]


def _arguments(table: Table, ranking: Ranking | None, roles: list[str]) -> dict[int, list[Argument]]:
    if ranking is None:
        return {}
    best = (ranking.scores.argmax(2) * ranking.present).tolist()
    arguments = {}
    for event, fillers, chosen in zip(table.event_numbers, ranking.candidates.tolist(), best, strict=True):
        pairs = (
            (table.mentions[filler], role)
            for filler, role in sorted(zip(fillers, chosen, strict=True))
            if role
        )
        arguments[event] = [
            Argument(roles[role], mention) for mention, role in pairs if isinstance(mention, Mention)
        ]
    return arguments


def _candidates(ranking: Ranking) -> list[list[tuple[int, float]]]:
    margins, order = ranking.scores.sort(dim=1, descending=True, stable=True)
    rows = zip(
        ranking.candidates.gather(1, order).tolist(),
        margins.tolist(),
        ranking.present.sum(1).tolist(),
        strict=True,
    )
    return [list(zip(numbers[:count], scores, strict=False)) for numbers, scores, count in rows]
