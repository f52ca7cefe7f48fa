import pytest
from neural.toy_corpus import make_corpus, vocabulary

from eventcoref.backends import fit_model
from eventcoref.resolver import Training, Workspace

SMALL = {
    "depth": 1,
    "hidden_size": 48,
    "span_size": 48,
    "span_width": 3,
    "dropout": 0,
    "batch_tokens": 90,
    "epochs": 12,
    "patience": 0,
    "encoder_rate": 3e-3,
    "task_rate": 5e-3,
}


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    transformers = pytest.importorskip("transformers", reason="needs the extra 'neural'")

    def make(seed=0):
        folder, words = tmp_path_factory.mktemp("encoder"), vocabulary()
        transformers.set_seed(seed)
        config = transformers.BertConfig(
            vocab_size=len(words),
            hidden_size=32,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=64,
            hidden_dropout_prob=0.05,
            attention_probs_dropout_prob=0,
        )
        model = transformers.BertModel(config)
        model.embeddings.position_embeddings.weight.data *= 0.2  # as in a trained one, words matter most
        model.save_pretrained(folder)
        numbers = {word: number for number, word in enumerate(words)}
        transformers.BertTokenizer(vocab=numbers, do_lower_case=False).save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def encoder(make_encoder):
    return make_encoder()


@pytest.fixture(scope="session")
def train(encoder):
    """Train on the toy corpus. Keywords are options, or else fields of `Training`."""

    def run(language="en", documents=None, dev=None, workspace=None, **changes):
        fields = {
            name: changes.pop(name) for name in ("preset", "seed", "given", "encoder") if name in changes
        }
        fields = {"encoder": str(encoder), **fields}
        if "preset" not in fields:
            changes = {"subword_size": 48, "tuned_layers": 1} | changes
        options = SMALL | changes
        if fields.get("preset") == "frozen":
            del options["encoder_rate"]
        training = Training(language=language, backend="neural", options=options, **fields)
        documents = documents or make_corpus(language, 40, seed=1)
        dev = make_corpus(language, 8, seed=2) if dev is None else dev
        return fit_model(documents, dev, training, workspace or Workspace())

    return run


@pytest.fixture(scope="session")
def model(train):
    return train()


@pytest.fixture(scope="session")
def paper_model(train):
    return train(preset="paper", span_size=0, epochs=20)
