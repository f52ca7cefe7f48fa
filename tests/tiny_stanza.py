"""Train very small stanza models on UD with stanza's own trainers, and lay them out as a download would."""

import hashlib
import json
import shutil
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from stanza.models import constituency_parser, lemmatizer, mwt_expander, ner_tagger, parser, tagger, tokenizer
from stanza.models.common.foundation_cache import FoundationCache
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.common.vocab import VOCAB_PREFIX
from stanza.models.constituency.parser_training import build_trainer, iterate_training
from stanza.models.constituency.tree_reader import read_treebank
from stanza.protobuf import EvaluateParserResponse
from stanza.utils.conll import CoNLL
from stanza.utils.datasets import prepare_tokenizer_data

PACKAGE = "tiny"
SENTENCES, DEV_SENTENCES, LONGEST = 200, 10, 24
TREEBANKS = {
    "en": "ud_english_ewt/en_ewt-ud-dev.conllu",
    "zh-hans": "ud_chinese/UD_Chinese-GSDSimp/zh_gsdsimp-ud-dev.conllu",
}
PHRASES = {"VERB": "S", "NOUN": "NP", "PROPN": "NP"}
SMALL = "--hidden_dim 32 --char_hidden_dim 8 --char_emb_dim 8 --num_layers 1 --dropout 0 --word_dropout 0.05"
BIAFFINE = (
    f"{SMALL} --no_char --deep_biaff_hidden_dim 16 --word_emb_dim 24 --tag_emb_dim 8 --transformed_dim 8"
)
BIAFFINE += " --word_cutoff 1 --optim adam --lr 0.02 --no_second_optim"


def build(corpora, folder, scratch):
    """Fill `folder` with models for both languages, and the resources.json that lists them."""
    resources = {"zh": {"alias": "zh-hans"}}
    for code, treebank in TREEBANKS.items():
        (scratch / code).mkdir()
        _train(code, _sample(corpora / treebank), folder / code, scratch / code)
        shutil.copy(scratch / code / "train.txt", folder / code)  # the only text that they know well
        resources[code] = _listing(folder / code)
    (folder / "resources.json").write_text(json.dumps(resources))


def _sample(path):
    blocks = path.read_text("utf-8").strip().split("\n\n")
    fit = [b for b in blocks if 6 <= b.count("\t") // 9 <= LONGEST and "weblog" not in b]
    return [block for block in fit if not any("." in line.split("\t")[0] for line in _rows(block))][
        :SENTENCES
    ]


def _rows(block):
    return [line for line in block.split("\n") if not line.startswith("#")]


def _train(code, blocks, models, scratch):
    for part, own in (("train", blocks), ("dev", blocks[:DEV_SENTENCES])):
        _write_data(code, own, scratch, part)
    words = sorted({word.text.lower() for s in _sentences(blocks) for word in s.words})
    vectors = np.random.default_rng(0).normal(size=(len(VOCAB_PREFIX) + len(words), 8)).astype("float32")
    pretrain = models / "pretrain" / f"{PACKAGE}.pt"
    Pretrain(vocab=PretrainedWordVocab(words, lower=True), emb=torch.from_numpy(vectors)).save(str(pretrain))

    def run(trainer, processor, options, data=None):
        arguments = ["--shorthand", f"{code}_{PACKAGE}", "--cpu", "--save_name", f"{PACKAGE}.pt"]
        arguments += ["--save_dir", str(scratch / processor)]
        if data:
            arguments += [
                "--train_file",
                str(scratch / f"train.{data}"),
                "--eval_file",
                str(scratch / f"dev.{data}"),
            ]
        arguments += [word.format(scratch=scratch, pretrain=pretrain) for word in options.split()]
        trainer(arguments)
        (models / processor).mkdir()
        shutil.copy(scratch / processor / f"{PACKAGE}.pt", models / processor)

    vectors = "--wordvec_pretrain_file {pretrain}"
    run(
        tokenizer.main,
        "tokenize",
        f"--lang {code} --txt_file {{scratch}}/train.txt --label_file {{scratch}}/train.labels"
        " --dev_txt_file {scratch}/dev.txt --dev_label_file {scratch}/dev.labels"
        " --mwt_json_file {scratch}/train.mwt --steps 120 --eval_steps 120 --lr0 0.02 --batch_size 16"
        " --emb_dim 16 --hidden_dim 16 --dropout 0.05 --unit_dropout 0.05",
    )
    if code == "en":
        options = "--lang en --dict_only --gold_file {scratch}/dev.conllu --output_file {scratch}/out.conllu"
        run(mwt_expander.main, "mwt", options, "conllu")
    steps = "--max_steps 60 --eval_interval 60"
    options = f"--lang {code} {vectors} {BIAFFINE} {steps}"
    run(tagger.main, "pos", f"{options} --batch_size 40 --composite_deep_biaff_hidden_dim 8", "conllu")
    run(lemmatizer.main, "lemma", "--dict_only", "conllu")
    run(parser.main, "depparse", f"{options} --batch_size 400 --no_checkpoint", "conllu")
    options = f"{vectors} {SMALL} {steps} --no_char --word_emb_dim 8 --optim adam --lr 0.05 --batch_size 16"
    run(ner_tagger.main, "ner", options, "json")
    options = f"--lang {code} {vectors} --no_retag --epochs 1 --epoch_size 700 --train_batch_size 10"
    options += (
        " --hidden_size 16 --num_lstm_layers 1 --delta_embedding_dim 8 --optim adamw --learning_rate 0.02"
    )
    run(
        _train_constituents,
        "constituency",
        f"{options} --no_multistage --no_checkpoint --oracle_initial_epoch 9",
        "trees",
    )


def _train_constituents(arguments):
    """stanza's training loop. Its command would start Java to score each epoch, so it is called directly."""
    args, cache = constituency_parser.parse_args(arguments), FoundationCache()
    train, dev = (read_treebank(args[name]) for name in ("train_file", "eval_file"))
    Path(args["save_dir"]).mkdir()
    trainer, sequences, _, transitions = build_trainer(args, train, dev, [], cache, None)
    iterate_training(args, trainer, train, sequences, transitions, dev, [], [], cache, _ExactMatch())


class _ExactMatch:
    def process(self, results):
        right = [float(result.gold == result.predictions[0].tree) for result in results]
        return EvaluateParserResponse(f1=sum(right) / len(right), treeF1=right)


def _sentences(blocks):
    return CoNLL.conll2doc(input_str="\n\n".join(blocks) + "\n\n").sentences


def _write_data(code, blocks, scratch, part):
    sentences, file = _sentences(blocks), scratch / part
    gap = " " if code == "en" else ""
    paragraphs = (gap.join(s.text for s in sentences[i : i + 5]) for i in range(0, len(sentences), 5))
    contents = {
        ".conllu": "\n\n".join(blocks) + "\n\n",
        ".txt": "\n\n".join(paragraphs) + "\n\n",
        ".json": json.dumps([_names(sentence) for sentence in sentences]),
        ".trees": "".join(f"(ROOT (S {_children(sentence)}))\n" for sentence in sentences),
    }
    for suffix, content in contents.items():
        file.with_suffix(suffix).write_text(content, "utf-8")
    prepare_tokenizer_data.main(
        [f"{file}.txt", f"{file}.conllu", "-o", f"{file}.labels", "-m", f"{file}.mwt"]
    )


def _names(sentence):
    """Each run of proper nouns is a name."""
    runs = groupby(sentence.words, lambda word: word.upos == "PROPN")
    return [
        {"text": word.text, "ner": f"{'I' if index else 'B'}-NAME" if is_name else "O"}
        for is_name, run in runs
        for index, word in enumerate(run)
    ]


def _children(sentence):
    """A phrase for each run of words that hang from one dependent of the root."""

    def branch(word):
        while word.head and sentence.words[word.head - 1].head:
            word = sentence.words[word.head - 1]
        return word.id

    def leaf(word):
        return f"({word.xpos} {word.text})" if word.xpos.isalpha() and word.text.isalnum() else "(PU .)"

    runs = (
        (sentence.words[top - 1], " ".join(map(leaf, run))) for top, run in groupby(sentence.words, branch)
    )
    return " ".join(
        f"({PHRASES[top.upos]} {run})" if top.head and top.upos in PHRASES else run for top, run in runs
    )


def _listing(models):
    listing = {}
    for file in sorted(models.glob("*/*.pt")):
        entry = {"md5": hashlib.md5(file.read_bytes()).hexdigest()}
        if file.parent.name in ("pos", "depparse", "ner", "constituency"):
            entry["dependencies"] = [{"model": "pretrain", "package": PACKAGE}]
        listing[file.parent.name] = {PACKAGE: entry}
    return {**listing, "packages": {"default": dict.fromkeys(listing.keys() - {"pretrain"}, PACKAGE)}}


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
