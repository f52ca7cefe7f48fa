"""Resolve texts of both languages, each with the bundled model for its own."""

from collections.abc import Iterator
from dataclasses import replace

from eventcoref.backends import load_model
from eventcoref.document import Document
from eventcoref.errors import LanguageError
from eventcoref.given import Given
from eventcoref.language.detection import NAMES, detect_language
from eventcoref.resolver import BaseResolver, Decoding, Resolver
from eventcoref.writing_systems import script_contradicts


class Router(BaseResolver):
    """Is called and piped as a `Resolver` is. A model is loaded when its language first comes up."""

    def __init__(self) -> None:
        self._models: dict[str, Resolver] = {}

    def resolve_batch(
        self, documents: list[Document], given: Given, decoding: Decoding
    ) -> Iterator[Document]:
        results = {}
        for language, model in self._models.items():
            if own := [document for document in documents if document.language == language]:
                results[language] = model.resolve_batch(own, given, decoding)
        return (next(results[str(document.language)]) for document in documents)

    def admit(self, document: Document) -> Document:
        language = detect_language(document)
        if language not in self._models:
            self._models[language] = load_model(language)
        return self._models[language].admit(replace(document, language=language))


def stated_as(document: Document, language: str) -> Document:
    """Take the user's word for a document's language, unless its script plainly says otherwise."""
    if script_contradicts(document.text, language):
        raise LanguageError(
            f"{document.name}: is not in {NAMES[language]}; without --lang, each text's language is told"
        )
    return replace(document, language=language)
