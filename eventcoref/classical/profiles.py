"""What the pair features know about one event mention, worked out once however many pairs it is in."""

from typing import Any

from eventcoref.classical import syntax
from eventcoref.classical.batch import Batch
from eventcoref.classical.lazy import lazy
from eventcoref.classical.tables import Array
from eventcoref.classical.timestamps import is_time
from eventcoref.document import Document, Mention
from eventcoref.language.numbers import numbers_in
from eventcoref.learning.features import code

_CONTENT_PARTS = frozenset(("NOUN", "PROPN", "VERB", "NUM", "ADJ"))
_NEAR = 4  # tokens on each side of a trigger
_NAMES_READ = 4  # of one entity


class Context:
    """A batch's columns as lists, which Python reads faster than arrays."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.lexicons = batch, batch.lexicons
        self.sentences: list[int] = batch.tokens("sentence").tolist()
        self._lists: dict[str, list[Any]] = {}
        self._names: dict[Document, dict[str, list[str]]] = {}

    def of_triggers(self, atom: str) -> list[Any]:
        if atom not in self._lists:
            self._lists[atom] = self.batch.triggers.column(atom).tolist()
        return self._lists[atom]

    @lazy
    def first_token_of(self) -> dict[Mention, int]:
        return dict(zip(self.batch.mentions.items, self.batch.mentions.first.tolist(), strict=True))

    @lazy
    def mentions_by_sentence(self) -> dict[int, list[Mention]]:
        found: dict[int, list[Mention]] = {}
        for mention, token in self.first_token_of.items():
            found.setdefault(self.sentences[token], []).append(mention)
        return found

    @lazy
    def variety(self) -> dict[tuple[Document, str], int]:
        """For each document and subtype, the most entities that fill one role, up to 4."""
        fillers: dict[tuple[Document, str], dict[str, set[str]]] = {}
        for document in self.batch.documents:
            for mention in document.event_mentions:
                by_role = fillers.setdefault((document, mention.subtype or "event"), {})
                for argument in mention.arguments:
                    by_role.setdefault(argument.role, set()).add(self.entity(argument.mention))
        return {key: min(max(map(len, roles.values()), default=0), 4) for key, roles in fillers.items()}

    def entity(self, mention: Mention) -> str:
        """What identifies a mention's entity: its chain, or where there are none, its text."""
        return mention.chain or self.batch.mentions.text_of[mention].lower()

    def names(self, document: Document, mention: Mention) -> list[str]:
        """The first few names of a mention's entity, in lower case."""
        if document not in self._names:
            names: dict[str, list[str]] = {}
            for each in document.mentions:
                if each.form == "NAM":
                    own, text = (
                        names.setdefault(self.entity(each), []),
                        self.batch.mentions.text_of[each].lower(),
                    )
                    if len(own) < _NAMES_READ and text not in own:
                        own.append(text)
            self._names[document] = names
        return self._names[document].get(self.entity(mention), [])


class Profile:
    """One event mention."""

    def __init__(self, context: Context, index: int) -> None:
        batch = context.batch
        self.context, self.index = context, index
        self.mention = mention = batch.triggers.items[index]
        self.subtype, self.attributes = mention.subtype or "event", mention.attributes
        self.document = batch.documents[context.of_triggers("owners")[index]]
        self.token: int = context.of_triggers("head")[index]
        self.sentence = context.sentences[self.token]
        self.word = batch.triggers.texts[index].lower()
        self.tag, self.part = batch.tags[self.token], batch.parts[self.token]
        whole = batch.words[self.token].lower() == self.word
        self.lemma = batch.lemmas[self.token] if whole else self.word
        self.is_noun = self.part in ("NOUN", "PROPN")
        self.fillers: dict[str, list[Mention]] = {}
        self.entities: dict[str, set[str]] = {}
        self.roles_of: dict[str, str] = {}
        for argument in mention.arguments:
            entity = context.entity(argument.mention)
            self.fillers.setdefault(argument.role, []).append(argument.mention)
            self.entities.setdefault(argument.role, set()).add(entity)
            self.roles_of[entity] = argument.role

    def column(self, atom: str) -> Any:
        return self.context.of_triggers(atom)[self.index]

    @lazy
    def basic_verbs(self) -> dict[str, str]:
        """Each with the structure of the word around it."""
        return dict(self.context.lexicons.basic_verbs(self.lemma))

    @lazy
    def vector(self) -> Array | None:
        row = self.column("own.vector") or self.column("vector") * (self.context.batch.language == "en")
        return self.context.lexicons.unit_vectors(row) if row else None

    @lazy
    def modifier_tokens(self) -> list[int]:
        return syntax.modifiers(self.context.batch, self.token, self.context.sentences)

    @lazy
    def modifiers(self) -> frozenset[str]:
        return syntax.content_words(self.context.batch, self.modifier_tokens)

    @lazy
    def is_plural(self) -> bool:
        lemmas, plural = self.context.batch.lemmas, self.context.lexicons.words["plural"]
        return self.tag in ("NNS", "NNPS") or any(lemmas[token] in plural for token in self.modifier_tokens)

    @lazy
    def determiner(self) -> str:
        """The nearest word before it in its phrase that says whether the event is known or new."""
        lemmas, lists = self.context.batch.lemmas, self.context.lexicons.words
        for token in self.modifier_tokens:
            for kind in ("contrasting", "definite", "indefinite"):
                if lemmas[token] in lists[kind]:
                    return kind
        return "bare"

    @lazy
    def occasion(self) -> str:
        """ "again" or "first", where a word of its clause says that there are several such events."""
        for kind in ("again", "first"):
            if (
                0 <= self.column(f"previous_{kind}.gap") < 3
                or 0 <= self.column(f"next_{kind}.gap") < self._ahead
            ):
                return kind
        return "none"

    @property
    def _ahead(self) -> int:
        return 3 if self.context.batch.language == "en" else 0

    @lazy
    def times(self) -> list[Mention]:
        return [argument.mention for argument in self.mention.arguments if is_time(argument)]

    @lazy
    def sentence_mentions(self) -> list[Mention]:
        return self.context.mentions_by_sentence.get(self.sentence, [])

    @lazy
    def sentence_times(self) -> list[Mention]:
        return [mention for mention in self.sentence_mentions if mention.kind == "time"]

    @lazy
    def sentence_entities(self) -> set[str]:
        return set(map(self.context.entity, self.sentence_mentions))

    @lazy
    def sentence_words(self) -> set[str]:
        first, after = self.context.batch.sentence_bounds
        return self._content(first[self.token], after[self.token])

    @lazy
    def near_words(self) -> set[str]:
        first, after = self.context.batch.sentence_bounds
        return self._content(
            max(first[self.token], self.token - _NEAR), min(after[self.token], self.token + _NEAR + 1)
        )

    def _content(self, first: int, after: int) -> set[str]:
        batch = self.context.batch
        words = zip(batch.lemmas[first:after], batch.parts[first:after], strict=True)
        return {lemma for lemma, part in words if part in _CONTENT_PARTS} - {batch.lemmas[self.token]}

    @lazy
    def counts(self) -> dict[str, set[float]]:
        """The numbers that go with each role's fillers, as in "three people"."""
        context, batch = self.context, self.context.batch
        found: dict[str, set[float]] = {}
        for role, fillers in self.fillers.items():
            for filler in fillers:
                if filler.kind != "time" and filler.form != "NAM":
                    token = context.first_token_of[filler]
                    for each in (token, *syntax.modifiers(batch, token, context.sentences)):
                        if batch.parts[each] == "NUM" and batch.column("entity")[each] != code("time"):
                            found.setdefault(role, set()).update(
                                numbers_in(batch.words[each], batch.language)
                            )
        return {role: numbers for role, numbers in found.items() if numbers}


class Pair:
    """An event mention and an earlier one that may be its antecedent."""

    def __init__(self, first: Profile, second: Profile, rank: int) -> None:
        self.first, self.second = first, second
        self.rank = rank  # how many candidates lie between them
        self.shared_roles = [role for role in second.entities if role in first.entities]
        self.coreferent = [
            r for r in self.shared_roles if not first.entities[r].isdisjoint(second.entities[r])
        ]
        self.conflicting = [role for role in self.shared_roles if role not in self.coreferent]
        self.only_first = [role for role in first.entities if role not in second.entities]
        self.only_second = [role for role in second.entities if role not in first.entities]
        self.swapped = [
            (first.roles_of[entity], role)
            for entity, role in second.roles_of.items()
            if first.roles_of.get(entity, role) != role
        ]
        self.shared_verbs = [verb for verb in second.basic_verbs if verb in first.basic_verbs]
        self.memo: dict[str, Any] = {}
