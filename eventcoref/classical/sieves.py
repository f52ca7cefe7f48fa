"""The sieves of entity coreference, most precise first (Lee et al. 2013; Chen and Ng 2012)."""

from collections.abc import Mapping
from dataclasses import dataclass

from eventcoref.classical.batch import Batch
from eventcoref.classical.referents import Referent, constructs, noun_phrase

_LINKING_RATE = 0.5
_VETO_RATE = 0.25
_PRONOUN_SENTENCES = 3
_NOUN_SENTENCES = 6
_LOOK_BACK = 40  # mentions; it keeps a long document's time linear


@dataclass
class Rates:
    """How often things corefer in the training data."""

    head_pairs: Mapping[str, Mapping[str, float]]
    constructs: Mapping[str, float]


class Sieves:
    """Clusters one document's entity mentions."""

    def __init__(self, batch: Batch, mentions: list[Referent], rates: Rates, sentences: list[int]) -> None:
        self._batch, self._mentions, self._rates, self._sentences = batch, mentions, rates, sentences
        self._words = batch.lexicons.words
        self._cluster = {mention: [mention] for mention in mentions}
        self._linked: set[Referent] = set()  # those that have an antecedent outside their own phrase
        self._definite: set[Referent] = set()
        self._speaking: set[Referent] = set()  # pronouns of the first and second person
        self._names = [mention for mention in mentions if mention.form == "NAM"]

    def clusters(self) -> Mapping[Referent, list[Referent]]:
        self._exact_names()
        self._precise_constructs()
        self._shortened_names()
        self._strict_heads()
        self._learned_pairs()
        self._definite_nouns()
        self._speakers()
        self._pronouns()
        return self._cluster

    def _exact_names(self) -> None:
        """The same name, or for a place another form of it: French and France, 美 and 美国."""
        canonical = self._batch.lexicons.places.canonical
        seen: dict[str, Referent] = {}
        for mention in self._names:
            earlier = seen.setdefault(mention.head, mention)
            if earlier is mention and mention.type == "GPE":
                earlier = seen.setdefault(canonical(mention.head) or mention.head, mention)
            if earlier is not mention:
                self._join(earlier, mention)
                self._linked.add(mention)

    def _precise_constructs(self) -> None:
        """Title and name, apposition, relative pronouns, brackets: whichever patterns corefer in training."""
        rates = self._rates.constructs
        for first, second, patterns in constructs(self._batch, self._mentions):
            if next((rates[pattern] for pattern in patterns if pattern in rates), 0) >= _LINKING_RATE:
                self._join(first, second)
                self._linked.add(second if second.form != "NAM" else first)

    def _shortened_names(self) -> None:
        """A surname, an acronym or a Chinese abbreviation of another name."""
        firsts = [mention for mention in self._names if mention not in self._linked]
        for position, mention in enumerate(firsts):
            for other in reversed(firsts[max(position - _LOOK_BACK, 0) : position]):
                if (other.type == mention.type or mention.type != "GPE" != other.type) and self._is_alias(
                    mention, other
                ):
                    self._join(other, mention)
                    break

    def _is_alias(self, first: Referent, second: Referent) -> bool:
        short, long = (first, second) if len(first.head) < len(second.head) else (second, first)
        if short.head[0] not in long.head or self._rate(short, long, 1) < _VETO_RATE:
            return False
        if self._batch.language == "zh":
            if long.type == "PER":
                return long.head.startswith(short.head) or long.head.endswith(short.head)
            letters = iter(long.head)
            return short.subtype == long.subtype and all(letter in letters for letter in short.head)
        words, few = long.head.split(), short.head.split()
        initials = "".join(word[0] for word in words if word not in self._words["name_fillers"])
        if long.type == "GPE":
            return short.head.replace(".", "") == initials or long.head.startswith(short.head)
        return short.head.replace(".", "") == initials or set(few) <= set(words)

    def _strict_heads(self) -> None:
        """The same noun again, unless it is introduced anew or its modifiers say that it is another."""
        seen: dict[str, list[tuple[Referent, frozenset[str]]]] = {}
        headline = self._mentions[0].sentence if self._mentions else None
        for mention in self._mentions:
            if mention.form != "NOM":
                continue
            modifiers, reference = noun_phrase(self._batch, mention, self._sentences)
            earlier = seen.setdefault(mention.head, [])
            rate = self._rate(mention, mention, _LINKING_RATE)
            for other, others in reversed(earlier[-5:]):
                if other.sentence == headline != mention.sentence:
                    fits = not (modifiers and others) or not modifiers.isdisjoint(others)
                elif reference == "indefinite":
                    fits = bool(modifiers) and modifiers == others
                elif modifiers and others:
                    fits = modifiers <= others or others <= modifiers or rate > 0.8
                else:
                    fits = rate >= _VETO_RATE or reference == "definite"
                if fits and self._merge(other, mention):
                    break
            if reference == "indefinite":
                self._linked.add(mention)
            elif reference == "definite" and not modifiers:
                self._definite.add(mention)
            earlier.append((mention, modifiers))

    def _learned_pairs(self) -> None:
        """Different heads that mostly corefer in training, such as 北京 and 中国."""
        latest: dict[str, Referent] = {}
        for mention in self._mentions:
            partners = self._rates.head_pairs.get(mention.head)
            if partners and mention.form != "PRO" and mention not in self._linked:
                for head, rate in partners.items():
                    if rate >= _LINKING_RATE and head in latest and head != mention.head:
                        names = mention.form == latest[head].form == "NAM"
                        if self._merge(latest[head], mention, check_names=not names):
                            break
            latest[mention.head] = mention

    def _definite_nouns(self) -> None:
        """Say that "the city" or 该公司 is a recent entity of its subtype. It fails for people."""
        for position, mention in enumerate(self._mentions):
            if mention not in self._definite or mention in self._linked or mention.type == "PER":
                continue
            for other in self._candidates(position, _NOUN_SENTENCES):
                fits = other.form == "NAM" or other.type in ("FAC", "VEH")
                if fits and other.subtype == mention.subtype and self._merge(other, mention):
                    break

    def _speakers(self) -> None:
        """A quoted "I" is the person named outside the quotation marks, and "we" the body named there."""
        speaker: Referent | None = None
        latest: dict[str, Referent] = {}
        for position, mention in enumerate(self._mentions):
            if mention.form != "PRO":
                if not mention.quoted and not mention.modifies and mention.subtype == "Individual":
                    speaker = mention if speaker is None or speaker.sentence < mention.sentence else speaker
                continue
            person = next((kind for kind in ("i", "we", "you") if mention.head in self._words[kind]), None)
            if person is None:
                continue
            earlier = latest.get(person)
            if earlier and mention.sentence - earlier.sentence <= (1 if mention.quoted else 10):
                self._join(earlier, mention)
            elif person == "i" and mention.quoted and (found := self._speaker_after(position) or speaker):
                self._join(found, mention)
            elif person == "we" and mention.type != "PER":
                bodies = (m for m in self._candidates(position, 1) if m.type == mention.type and not m.quoted)
                if body := next(bodies, None):
                    self._join(body, mention)
            self._linked.add(mention)
            self._speaking.add(mention)
            latest[person] = mention

    def _speaker_after(self, position: int) -> Referent | None:
        sentence = self._mentions[position].sentence
        for other in self._mentions[position : position + _LOOK_BACK]:
            if other.sentence == sentence and not other.quoted and other.subtype == "Individual":
                return other
        return None

    def _pronouns(self) -> None:
        words = self._words
        for position, mention in enumerate(self._mentions):
            if mention.form != "PRO" or mention in self._linked:
                continue
            head = mention.head
            other_gender = (
                words["she"] if head in words["he"] else words["he"] if head in words["she"] else None
            )
            for other in self._candidates(position, _PRONOUN_SENTENCES):
                if other.modifies or other in self._speaking:
                    continue
                if other_gender:
                    recent = self._cluster[other][-_LOOK_BACK:]
                    fits = other.type in ("PER", "") and other.subtype in ("Individual", "")
                    fits = fits and not any(each.head in other_gender for each in recent)
                elif head in words["they"]:
                    fits = other.subtype in ("Group", "Indeterminate", "") or other.head in words["they"]
                    fits = fits or (other.type == "ORG" and mention.sentence - other.sentence <= 1)
                elif head in words["it"]:
                    fits = other.type != "PER"
                else:
                    fits = other.sentence == mention.sentence and other.type == mention.type
                    fits = fits and head in words["anaphors"]
                if fits:
                    self._join(other, mention)
                    break

    def _candidates(self, position: int, sentences: int) -> list[Referent]:
        """Earlier mentions: sentences from the nearest back, and each from the left, where subjects are.

        Those on the other side of quotation marks come last.
        """
        sentence, quoted = self._mentions[position].sentence, self._mentions[position].quoted
        near = self._mentions[max(position - _LOOK_BACK, 0) : position]
        near = [other for other in near if sentence - other.sentence <= sentences]
        return sorted(near, key=lambda other: (other.quoted != quoted, -other.sentence))

    def _rate(self, first: Referent, second: Referent, default: float) -> float:
        partners = self._rates.head_pairs.get(first.head)
        return partners.get(second.head, default) if partners else default

    def _merge(self, antecedent: Referent, mention: Referent, check_names: bool = True) -> bool:
        """Join two clusters unless their types differ, or both have a name: those would have met earlier."""
        first, second = self._cluster[antecedent], self._cluster[mention]
        if first is not second:
            if antecedent.type != mention.type and antecedent.head != mention.head:
                return False
            if check_names and all(any(m.form == "NAM" for m in own[:_LOOK_BACK]) for own in (second, first)):
                return False
            self._join(antecedent, mention)
        self._linked.add(mention)
        return True

    def _join(self, antecedent: Referent, mention: Referent) -> None:
        large, small = self._cluster[antecedent], self._cluster[mention]
        if large is not small:
            if len(large) < len(small):
                large, small = small, large
            large += small
            for member in small:
                self._cluster[member] = large
