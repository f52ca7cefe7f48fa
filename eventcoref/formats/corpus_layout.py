"""What lies in the published corpora's folders beside their documents."""

from pathlib import Path

ECB_SENTENCES = "ECBplus_coreference_sentences.csv"
CASIE_SPLIT = "textee_split1"

_NOT_DOCUMENTS = {ECB_SENTENCES, CASIE_SPLIT, "COPYING-CC.TXT", "LICENSEDATA.TXT"}
# Each name is left out where the other stands beside it.
_OUTRANKED = {
    "intra_cross-doc_annotation": "intra-doc_annotation",  # MEANTIME's documents again, partly labelled
    "list_instances.csv": "intra-doc_annotation",
}


def is_beside_documents(path: Path) -> bool:
    """Whether a file or folder is a corpus's list, licence or second copy of its texts."""
    if path.name == "source":  # CASIE's offsets don't refer to these
        return (path.parent.parent / CASIE_SPLIT).is_dir()
    return path.name in _NOT_DOCUMENTS or (
        path.name in _OUTRANKED and path.with_name(_OUTRANKED[path.name]).exists()
    )
