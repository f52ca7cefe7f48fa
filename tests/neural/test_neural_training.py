import itertools
from dataclasses import replace

import pytest
from neural.toy_corpus import make_corpus, vocabulary

from eventcoref import formats
from eventcoref.backends import load_model
from eventcoref.document import Document, EventMention, Layer
from eventcoref.errors import ModelError
from eventcoref.resolver import Workspace
from eventcoref.scoring import score

TEST = make_corpus("en", 12, seed=3)
EVERY_TASK = ("trigger", "attribute:polarity", "entity_mention", "time", "value", "entity_muc", "role", "muc")


def as_json(model, documents=TEST):
    return "".join(formats.WRITERS["json"](model.pipe(documents)))


def weights_of(model, folder):
    model.save(folder)
    return (folder / "network-1.safetensors").read_bytes()


def assert_learned(model, names=EVERY_TASK, least=90):
    test = make_corpus(model.language, 12, seed=3)
    scores = score(test, model.pipe(test))
    assert {name: scores[name].f1 for name in names if scores[name].f1 < least} == {}


def test_the_default_model_learns_all_six_tasks(model):
    assert_learned(model)


def test_the_papers_model_learns_all_six_tasks(paper_model):
    assert_learned(paper_model, least=80)


def test_chinese_is_learned_by_characters(train):
    model = train("zh")
    assert_learned(model)
    assert [m.text for m in model("警方周一逮捕了李四。李四被捕时很平静。").events[0].mentions] == [
        "逮捕",
        "捕",
    ]


def test_a_pipeline_trains_its_networks_in_the_papers_order(train, tmp_path):
    model = train(joint=False, epochs=8)
    assert model.manifest.settings["networks"] == [
        ["triggers"],
        ["anaphoricity"],
        ["attributes"],
        ["entities", "entity-chains"],
        ["arguments"],
        ["chains"],
    ]
    assert_learned(model, least=80)
    counts = [sum(len(found.events) for found in model.pipe(TEST, threshold=each)) for each in (0.3, 1)]
    assert counts[0] < counts[1] == sum(len(document.event_mentions) for document in model.pipe(TEST))
    model.save(tmp_path / "model")
    assert as_json(load_model(tmp_path / "model")) == as_json(model)


@pytest.mark.parametrize("joint", [True, False])
def test_a_lean_model_has_triggers_and_chains_alone(train, joint):
    model = train(preset="kbp-joint-lean-base", joint=joint, span_size=0)
    assert model.manifest.layers == ["triggers", "subtypes", "chains"]
    assert_learned(model, ["trigger", "muc"], least=80)
    assert not model(TEST[0]).mentions


def test_adapters_are_stored_without_the_encoder_and_give_the_same_result(model, tmp_path):
    model.save(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        "manifest.json",
        "labels.json",
        "network-1.safetensors",
    }
    assert as_json(load_model(tmp_path)) == as_json(model)


@pytest.mark.parametrize(
    ("tuned_layers", "adapter_rank", "changed"), [(1, 4, {"1"}), (0, 4, {"0", "1"}), (1, 0, {"1"})]
)
def test_only_the_top_layers_learn(train, encoder, tmp_path, tuned_layers, adapter_rank, changed):
    from safetensors.torch import load_file

    train(epochs=1, tuned_layers=tuned_layers, adapter_rank=adapter_rank).save(tmp_path)
    if adapter_rank:
        stored = load_file(tmp_path / "network-1.safetensors")
        names = [name for name, values in stored.items() if "lora_B" in name and values.any()]
    else:
        before, after = (load_file(at / "model.safetensors") for at in (encoder, tmp_path / "encoder-1"))
        names = [name for name, values in after.items() if not values.equal(before[name])]
    assert {name.partition("layer.")[2][:1] for name in names} == changed


def test_a_fine_tuned_encoder_is_stored_whole(paper_model, tmp_path):
    paper_model.save(tmp_path)
    assert (tmp_path / "encoder-1" / "model.safetensors").is_file()
    assert as_json(load_model(tmp_path)) == as_json(paper_model)


def test_over_a_frozen_encoder_only_the_heads_learn_and_are_stored(train, tmp_path):
    model = train(preset="frozen")
    assert_learned(model, ["trigger", "entity_mention", "role", "muc"])
    model.save(tmp_path)
    assert not (tmp_path / "encoder-1").exists()
    assert b"lora" not in (tmp_path / "network-1.safetensors").read_bytes()
    assert as_json(load_model(tmp_path)) == as_json(model)


def test_adapters_are_refused_over_another_encoder(train, make_encoder, tmp_path):
    own, other = make_encoder(), make_encoder(seed=1)
    train(encoder=str(own), epochs=1).save(tmp_path)
    (other / "model.safetensors").replace(own / "model.safetensors")
    with pytest.raises(ModelError, match="is not the one that this model was trained over"):
        load_model(tmp_path)


def test_an_encoder_without_its_vocabulary_or_weights_is_refused(train, make_encoder):
    from safetensors.torch import load_file, save_file

    wordless, partial = make_encoder(), make_encoder()
    for path in [*wordless.glob("tokenizer*"), *wordless.glob("vocab*")]:
        path.unlink()
    with pytest.raises(ModelError, match="holds no encoder and tokenizer"):
        train(encoder=str(wordless))
    weights = load_file(partial / "model.safetensors")
    save_file(
        {name: v for name, v in weights.items() if "layer.1" not in name}, partial / "model.safetensors"
    )
    with pytest.raises(ModelError, match="lacks some of the weights"):
        train(encoder=str(partial))


def other_kind(make_encoder, kind, **sizes):
    import transformers

    folder = make_encoder()
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2} | sizes
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(vocabulary()), **shape)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def test_distilbert_is_an_encoder_too(train, make_encoder):
    assert_learned(
        train(encoder=other_kind(make_encoder, "distilbert", hidden_dim=64)), ["trigger"], least=80
    )


def test_an_encoder_that_cannot_be_cut_is_tuned_whole(train, make_encoder):
    electra = other_kind(make_encoder, "electra", embedding_size=16, intermediate_size=64)
    with pytest.raises(ModelError, match="cannot be cut between its layers; add --set tuned_layers=0"):
        train(encoder=electra)
    assert_learned(train(encoder=electra, tuned_layers=0), ["trigger"], least=80)


def test_training_in_bf16_learns(train, monkeypatch):
    monkeypatch.setattr("eventcoref.neural.precision.has_bf16", lambda device: True)  # emulated if need be
    assert_learned(train(epochs=6), ["trigger", "entity_mention"], least=80)


def test_the_seed_decides_the_model(train, tmp_path):
    first, again, other = (weights_of(train(epochs=1, seed=seed), tmp_path) for seed in (1, 1, 2))
    assert first == again != other


def test_an_interrupted_run_goes_on_with_nothing_lost(train, tmp_path):
    settings = {"epochs": 3, "patience": 3, "dropout": 0.2}
    reported = []

    def note(task, done, total):
        reported.append(done)

    def interrupt(task, done, total):
        if done > 150:
            raise KeyboardInterrupt

    whole = weights_of(train(**settings), tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(**settings, workspace=Workspace(folder=tmp_path / "work", progress=interrupt))
    workspace = Workspace(folder=tmp_path / "work", progress=note)
    assert weights_of(train(**settings, workspace=workspace), tmp_path / "resumed") == whole
    assert 150 < reported[0] < 170
    reported.clear()
    assert weights_of(train(**settings, workspace=workspace), tmp_path / "reused") == whole
    assert reported == [300]
    train(**settings, seed=1, workspace=workspace)
    assert reported[1] < 20


def test_training_stops_once_dev_stops_gaining(train):
    dev = make_corpus("en", 6, seed=2)
    for document in dev:  # only a model that has not learned the links does well on these
        for mention in document.event_mentions:
            mention.chain = ""
    model = train(dev=dev, epochs=40, patience=2, given=frozenset({Layer.TRIGGERS, Layer.SUBTYPES}))
    history = model.manifest.scores["dev_by_epoch"]["joint model"]
    assert len(history) < 40
    assert max(history[-2:]) < history[-3] == max(history)


def test_dev_decides_how_sure_a_trigger_must_be(train):
    documents = make_corpus("en", 60, seed=1)
    for number, document in enumerate(documents):
        if number % 4:  # most of the training documents miss one trigger, and dev never does
            document.event_mentions = [m for m in document.event_mentions if m.text != "arrested"]

    def scores(biases):
        return score(TEST, train(documents=documents, epochs=6, trigger_biases=biases).pipe(TEST))

    plain, tuned = scores([0]), scores([0, 10, 3, -10])
    assert plain["trigger"].recall < 95 < tuned["trigger"].f1
    assert tuned["entity_mention"].f1 == tuned["time"].f1 == 100


def test_without_labels_on_dev_the_first_bias_is_kept(train, tmp_path):
    dev = [Document(document.text) for document in TEST]
    assert weights_of(train(dev=dev, epochs=1, trigger_biases=[1, 0]), tmp_path) == weights_of(
        train(dev=dev, epochs=1, trigger_biases=[1]), tmp_path
    )


def without(document, *layers):
    return replace(document, layers=document.layers - set(layers))


def test_layers_that_the_corpus_lacks_are_left_out(train):
    def bare(document):
        events = [EventMention(m.start, m.end, m.text, chain=m.chain) for m in document.event_mentions]
        return replace(
            document, mentions=[], event_mentions=events, layers=frozenset({Layer.TRIGGERS, Layer.CHAINS})
        )

    model = train(documents=[bare(d) for d in make_corpus("en", 40, seed=1)], dev=[])
    assert model.manifest.layers == ["triggers", "chains"]
    found = list(model.pipe(TEST))
    assert {layer for document in found for layer in document.layers} == {Layer.TRIGGERS, Layer.CHAINS}
    assert score(map(bare, TEST), found)["muc"].f1 > 80


def test_a_document_without_a_layer_does_not_teach_that_it_is_empty(train):
    documents = make_corpus("en", 48, seed=1)
    lacking = (Layer.MENTIONS, Layer.ENTITY_TYPES, Layer.ENTITY_CHAINS, Layer.ARGUMENTS)
    for number in range(14, 48):
        documents[number] = replace(without(documents[number], *lacking), mentions=[])
        for mention in documents[number].event_mentions:
            mention.arguments = []
    assert_learned(train(documents=documents), ["trigger", "entity_mention", "role"])


def test_text_outside_the_labelled_regions_is_not_trained_on(train):
    documents = make_corpus("en", 40, seed=1)
    for document, extra in zip(documents, itertools.cycle(TEST)):
        document.regions = ((0, len(document.text)),)
        document.text += extra.text * 2
    assert_learned(train(documents=documents, batch_tokens=270), ["trigger"])


def test_training_on_gold_boundaries(train, tmp_path):
    model = train(preset="paper", span_size=0, given=frozenset({Layer.TRIGGERS}))
    assert score(TEST, model.pipe(TEST, given="triggers")).avg_f > 90
    on_found, on_gold = (
        weights_of(train(preset="paper", epochs=1, given=frozenset(given)), tmp_path)
        for given in ((), [Layer.TRIGGERS])
    )
    assert on_found != on_gold
