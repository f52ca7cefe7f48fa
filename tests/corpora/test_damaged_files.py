"""A damaged file is read or refused in one line; it never crashes."""

import random
import re

import pytest
from corpus_samples import BRAT, CONLL, ERE, SAMPLES, TBF, save

from eventcoref import formats
from eventcoref.errors import InputError

ODDITIES = [
    "",
    "0",
    "-1",
    "9" * 5000,
    "null",
    "[]",
    "{}",
    '"x"',
    "1.5",
    "²",
    "\t",
    "\n",
    " ",
    "(",
    ")",
    ":",
    "T1",
]


def damage(content, rng):
    parts = re.findall(r"\w+|\W", content)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(parts))
        numbers = [index for index, part in enumerate(parts) if part.isdigit()]
        match rng.randrange(5):
            case 0:
                parts = parts[: place + 1]
            case 1:
                parts[place : place + rng.randint(1, 12)] = [""]
            case 2 if numbers:
                parts[rng.choice(numbers)] = rng.choice([*ODDITIES, *map(str, range(40))])
            case 3:
                parts[place] = rng.choice(parts)
            case _:
                parts[place] = rng.choice(ODDITIES)
    return "".join(parts)


def check(path):
    try:
        documents = list(formats.read(path))
    except InputError as error:
        assert "\n" not in str(error) and len(str(error)) < 500
        return
    for document in documents:
        for mention in (*document.mentions, *document.event_mentions):
            assert mention.text == document.text[mention.start : mention.end] != ""
        for format in ("json", "tbf", "conll", "brat", "csv", "csv-events"):
            formats.WRITERS[format].render(document)


@pytest.mark.parametrize("name", SAMPLES)
def test_random_damage(tmp_path, name):
    rng = random.Random(0)
    for _ in range(40):
        victim = rng.choice(list(SAMPLES[name]))
        check(save(tmp_path, {**SAMPLES[name], victim: damage(SAMPLES[name][victim], rng)}))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tbf", TBF.replace("#EndOfDocument", ""), "is cut short"),
        ("a.tbf", TBF.replace("30,37", "t3,t4"), "line 2: 't3,t4' is not a span of characters"),
        ("a.tbf", TBF.replace("30,37", "0,999999999"), "line 2: .* is not a span"),
        ("a.tbf", TBF.replace("\t", " "), "line 2: a mention needs 7 fields"),
        ("a.tbf", TBF.replace("@After", "@Coreference"), "line 6: 'E1' is in two chains"),
        ("a.tbf", TBF.replace("E1,E2", "E1,E9"), "line 5: the chain names 'E9'"),
        ("a.tbf", "#BeginOfDocument " + "9" * 900, "after document 9{80}$"),
        ("a.conll", "#begin document " + "9" * 900, "after document 9{80}$"),
        ("a.conll", CONLL.replace(" 7)", " -"), "line 3: a mention of chain 7 never closes"),
        ("a.conll", CONLL.replace("(7|", ""), "line 4: a mention of chain 7 closes, but none is open"),
        ("a.conll", CONLL.replace("(7|(2)", "B-PER"), "line 3: the last column must be"),
        ("a.ann", BRAT, "no text; keep it in one folder with a.txt"),
        ("a.rich_ere.xml", ERE.replace('length="6"', 'length="six"'), "must be whole numbers"),
        ("a.json", '{"content": 3, "cyberevent": {}}', 'needs the key "content", holding text'),
        ("a.umr", "nothing", 'no line that starts with "Words:"'),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        list(formats.read(save(tmp_path, {name: content})))
