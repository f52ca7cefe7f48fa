"""The starter corpus, examples, split lists and the catalogue of outside corpora."""
