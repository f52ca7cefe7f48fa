"""An event in brief: who, where and when, merged from its mentions, and whether it happened."""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:  # the data model imports this module
    from eventcoref.document import Document, EventMention, Mention

Status = Literal["actual", "negated", "future", "uncertain", "generic", "other"]

SLOTS = ("who", "where", "when", "other")
LONGEST_PHRASE = 40  # a longer extent holds a clause, and its head reads better

# Words in the names that corpora give to roles and entity types.
_TIME_ROLES = {"time", "date", "tmp", "时间", "時間", "日期"}
_PLACE_ROLES = {"place", "location", "loc", "origin", "destination", "venue", "地点", "地點"}
_THING_ROLES = {"instrument", "vehicle", "artifact", "thing", "object", "tool", "money", "price", "number"}
_ACTOR_TYPES = {"per", "person", "human", "org", "organization", "organisation", "company", "gpe", "norp"}
_ACTOR_TYPES |= {"participant", "group", "人物", "人名", "组织", "組織", "机构", "機構", "公司"}

_CHINESE = "[\u3001-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
_BREAK = r"[^\S\r\n]*+[\r\n]\s*+"
# Not compiled here: that would slow every start.
_WRAP_IN_CHINESE = rf"(?<={_CHINESE}){_BREAK}|(?<!\s){_BREAK}(?={_CHINESE})"
_NATIONALITY = re.compile(r"(?:ese|ish|nch|ian|[bcem]an|[lnqt]i)s?$")


class Filler(NamedTuple):
    """An entity, time or value in one role of an event."""

    role: str
    name: str  # the best name that the document has for it
    entity: str  # its id among the document's entities
    value: str | None = None  # a time in ISO 8601, as far as it is known

    def __str__(self) -> str:
        return f"{self.name} ({self.value})" if self.value and self.value != self.name else self.name


class Summary(NamedTuple):
    """What the mentions of one event say about it."""

    who: tuple[Filler, ...]
    where: tuple[Filler, ...]
    when: tuple[Filler, ...]
    other: tuple[Filler, ...]  # weapons, sums, crimes and whatever else has a role
    status: Status | None  # None: the mentions have no attribute that tells

    @property
    def happened(self) -> bool | None:
        """Whether the text reports the event as a fact. If not, `status` says why."""
        return None if self.status is None else self.status == "actual"

    def as_dict(self) -> dict[str, Any]:
        """The form that JSON output has."""
        result: dict[str, Any] = {}
        for slot, fillers in zip(SLOTS, self[:4], strict=True):
            result[slot] = [
                {"role": role, "name": name, "entity": entity, "value": value}
                if value
                else {"role": role, "name": name, "entity": entity}
                for role, name, entity, value in fillers
            ]
        result["happened"], result["status"] = self.happened, self.status
        return result


class Summarizer:
    """Summarises the events of one document, naming each entity once however many events it is in."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._names: dict[str, tuple[str, bool]] = {}

    def __call__(self, mentions: Sequence[EventMention]) -> Summary:
        slots: dict[str, dict[tuple[str, str], Filler]] = {"who": {}, "where": {}, "when": {}, "other": {}}
        pronouns, named_roles = [], set()
        for mention in mentions:
            for argument in mention.arguments:
                role, player = argument.role, argument.mention
                name, is_pronoun = self.name(player)
                fillers = slots[_slot(role, player.kind, player.type)]
                key = role, player.value or name.lower()
                if key not in fillers:
                    fillers[key] = Filler(role, name, player.chain, player.value)
                    if is_pronoun:
                        pronouns.append((fillers, key))
                    else:
                        named_roles.add(role)
        for fillers, key in pronouns:
            if key[0] in named_roles:  # beside "Voss", an unresolved "he" tells nothing
                del fillers[key]
        who, where, when, other = [tuple(fillers.values()) for fillers in slots.values()]
        return Summary(who, where, when, other, _merged_status(mentions))

    def name(self, mention: Mention) -> tuple[str, bool]:
        """The best name for what a mention refers to, and whether that is a mere pronoun."""
        if mention.kind != "entity" or not mention.chain:
            return self._best_name([mention])
        if mention.chain not in self._names:
            self._names[mention.chain] = self._best_name(self._chains.get(mention.chain) or [mention])
        return self._names[mention.chain]

    @cached_property
    def _chains(self) -> dict[str, list[Mention]]:
        chains: dict[str, list[Mention]] = {}
        for mention in self._document.mentions:
            chains.setdefault(mention.chain, []).append(mention)
        return chains

    def _best_name(self, chain: list[Mention]) -> tuple[str, bool]:
        escaped = self._document.escaped
        if len(chain) == 1:
            only = chain[0]
            return tidy(only.text if only.form == "NAM" else self._phrase(only), escaped), only.form == "PRO"
        if proper := [mention for mention in chain if mention.form == "NAM"]:
            names = [mention.text for mention in proper]
            if len(set(names)) == 1:
                return tidy(names[0], escaped), False
            names = [tidy(name, escaped) for name in names]
            if self._document.language != "en":  # 伍兹（Tiger Woods）: the gloss is longer, not better
                names = [name for name in names if max(name, default="") >= "\u3400"] or names
            return _place_name(names) if proper[0].type == "GPE" else max(names, key=_fullness), False
        if nouns := [self._phrase(mention) for mention in chain if mention.form != "PRO"]:
            return tidy(max(nouns, key=len), escaped), False
        return tidy(chain[0].text, escaped), True

    def _phrase(self, mention: Mention) -> str:
        if mention.extent and mention.extent[1] - mention.extent[0] <= LONGEST_PHRASE:
            return self._document.text[mention.extent[0] : mention.extent[1]]
        return mention.text


def tidy(text: str, escaped: bool = False) -> str:
    """A piece of a document on one line. `escaped` is the document's: it turns `&amp;` into `&`."""
    if text.isalnum():
        return text
    if not text.isascii() and not text.isprintable():
        text = re.sub(_WRAP_IN_CHINESE, "", text)
    return " ".join((html.unescape(text) if escaped else text).split())


def status_of(attributes: dict[str, str]) -> Status | None:
    """How one mention presents its event, from KBP's realis or ACE's four attributes."""
    return _status(tuple(attributes.items()))


@lru_cache(maxsize=1024)
def _status(attributes: tuple[tuple[str, str], ...]) -> Status | None:
    said = {name.lower(): value.lower() for name, value in attributes}
    if said.get("polarity") in ("negative", "neg"):
        return "negated"
    if "generic" in (said.get("genericity"), said.get("realis")):
        return "generic"
    if said.get("tense") == "future":
        return "future"
    if said.get("modality") == "other":
        return "uncertain"
    if said.get("realis") == "other":
        return "other"
    if said.get("realis") == "actual" or said.get("modality") == "asserted":
        return "actual"
    return None


def _merged_status(mentions: Sequence[EventMention]) -> Status | None:
    """The mentions vote on whether it happened, then on why not. The earliest wins a tie."""
    votes = [status for mention in mentions if (status := status_of(mention.attributes))]
    if len(set(votes)) <= 1:
        return votes[0] if votes else None
    against = [status for status in votes if status != "actual"]
    lead = len(votes) - 2 * len(against)
    if lead > 0 or (lead == 0 and votes[0] == "actual"):
        return "actual"
    return Counter(against).most_common(1)[0][0]


@lru_cache(maxsize=4096)
def _slot(role: str, kind: str, entity_type: str | None) -> str:
    words = _words(role)
    if kind == "time" or words & _TIME_ROLES:
        return "when"
    if words & _PLACE_ROLES:
        return "where"
    if kind == "value":
        return "other"
    is_actor = _words(entity_type) & _ACTOR_TYPES if entity_type else not words & _THING_ROLES
    return "who" if is_actor else "other"


def _words(label: str) -> set[str]:
    return set(re.split(r"[\W\d_]+", label.lower()))


def _fullness(name: str) -> tuple[int, bool]:
    return len(name), not name.isupper()  # a headline's capitals lose a tie


def _place_name(names: list[str]) -> str:
    """The usual name of a place, spelt out. The longest would often be its capital or its people."""
    counts = Counter(names)
    peoples = {name + ending for name in counts for ending in ("n", "ns")}  # Kenya, Kenyan
    places = [name for name in counts if name not in peoples and not _NATIONALITY.search(name)]
    if len(places) <= 1:
        return min(places or names, key=len)
    letters = [letter for letter in max(places, key=counts.__getitem__).lower() if letter.isalnum()]
    return max((name for name in places if _spells_out(name, letters)), key=_fullness)


def _spells_out(name: str, letters: list[str]) -> bool:
    rest = iter(name.lower())
    return all(letter in rest for letter in letters)
