"""Find each key document's response, and refuse pairs whose offsets cannot mean the same."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

from eventcoref.document import Document
from eventcoref.errors import InputError


class Pairing(NamedTuple):
    responses: list[Document]  # one for each key, in the keys' order
    missing: list[str]
    extra: list[str]


def pair_documents(keys: Sequence[Document], responses: Sequence[Document]) -> Pairing:
    """Pair by id, or by position where there are no ids. A key without a response gets an empty one."""
    if not keys or not responses:
        raise InputError(f"the {'response' if keys else 'key'} has no documents; there is nothing to score")
    key_ids, response_ids = [key.id for key in keys], [response.id for response in responses]
    if key_ids == response_ids or not any(key_ids) or not any(response_ids):
        if len(keys) != len(responses):
            raise InputError(
                f"the key has {len(keys)} documents and the response {len(responses)}, and without ids "
                "they are paired by position; give each document an id"
            )
        return Pairing([_comparable(*pair) for pair in zip(keys, responses, strict=True)], [], [])
    for side, ids in (("key", key_ids), ("response", response_ids)):
        repeated, times = Counter(ids).most_common(1)[0]
        if times > 1:
            raise InputError(f"the {side} has {times} documents with the id {repeated!r}; give each its own")
    by_id = dict(zip(response_ids, responses, strict=True))
    missing = [name for name in key_ids if name not in by_id]
    if len(missing) == len(keys):
        raise InputError(
            f"no document of the response has the id of one in the key: the key begins with {key_ids[0]!r} "
            f"and the response with {response_ids[0]!r}; give the same documents the same ids"
        )
    paired = [_comparable(key, by_id.pop(key.id)) if key.id in by_id else key.blank() for key in keys]
    return Pairing(paired, missing, list(by_id))


def _comparable(key: Document, response: Document) -> Document:
    if key.fields.get("format") == "conll" == response.fields.get("format") and len(key.text) != len(
        response.text
    ):
        raise InputError(f"{response.name}: has other token lines than the key; use the key's tokens")
    # A file that has offsets but no text, as in TBF, is read with a stand-in that has no prose.
    if () not in (key.prose, response.prose) and key.text.rstrip() != response.text.rstrip():
        at = len(commonprefix([key.text, response.text]))  # noqa: RUF071
        raise InputError(
            f"{response.name}: its text differs from the key's at character {at}, with "
            f"{response.text[at : at + 12]!r} for {key.text[at : at + 12]!r}, so their offsets cannot be "
            "compared; resolve the key's own text"
        )
    return _without_repeats(key, response) if response.fields.get("format") == "conll" else response


def _without_repeats(key: Document, response: Document) -> Document:
    """The reference scorer counts a key mention that the response repeats only in its first chain."""
    unused = Counter(mention.span for mention in key.event_mentions)
    kept = []
    for mention in response.event_mentions:
        if mention.span in unused:
            if not unused[mention.span]:
                continue
            unused[mention.span] -= 1
        kept.append(mention)
    return replace(response, event_mentions=kept)
