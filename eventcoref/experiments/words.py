"""The built-in analyser's words, placed in a document's own text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from eventcoref.document import Document, EventMention, Span
from eventcoref.experiments.lexicon import Phrase, phrase
from eventcoref.language.analyzers import load_analyzer
from eventcoref.language.working import working_copy


class Words:
    def __init__(self, document: Document, language: str) -> None:
        working = working_copy(document, language)
        (self._analysis,) = load_analyzer("builtin", language).analyze([working])
        starts, ends = working.to_original(self._analysis.starts, self._analysis.ends)
        self._starts, self._ends = starts.tolist(), ends.tolist()

    def sentence(self, mention: EventMention) -> int:
        sentences = self._analysis.sentences
        return int(sentences[min(self._under(mention).start, len(sentences) - 1)]) if len(sentences) else 0

    def sentence_lemmas(self, mention: EventMention) -> set[str]:
        first, last = self._analysis.sentences.searchsorted([n := self.sentence(mention), n + 1])
        return set(self._analysis.lemmas[first:last])

    def lemma(self, mention: EventMention) -> Phrase:
        """A trigger that is not made of whole words is its own lemma."""
        under = self._under(mention)
        if under and (self._starts[under[0]], self._ends[under[-1]]) == mention.span:
            return phrase(" ".join(self._analysis.lemmas[index] for index in under))
        return phrase(mention.text)

    def with_parts(self, parts: tuple[str, ...]) -> Iterator[tuple[str, Span]]:
        """The words of some universal parts of speech, each with its part."""
        for part, start, end in zip(self._analysis.parts, self._starts, self._ends, strict=True):
            if part in parts:
                yield part, (start, end)

    def _under(self, mention: EventMention) -> range:
        return range(bisect_right(self._ends, mention.start), bisect_left(self._starts, mention.end))
