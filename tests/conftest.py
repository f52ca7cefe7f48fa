import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

os.environ["CUDA_VISIBLE_DEVICES"] = "-1"  # only on a processor does one seed give one model

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def corpora():
    """The folder of outside corpora, which are not part of the repository."""
    folder = Path(os.environ.get("EVENTCOREF_CORPORA", ROOT.parent / "shared" / "corpora"))
    if not folder.is_dir():
        pytest.skip("needs the outside corpora: set EVENTCOREF_CORPORA to their folder")
    return folder
