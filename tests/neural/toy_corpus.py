"""A made-up corpus with every layer, simple enough for a tiny encoder to learn in seconds."""

import random
import re

from eventcoref.document import Argument, Document, EventMention, Layer, Mention

PEOPLE = {"en": ["Voss", "Kim", "Diaz", "Okafor"], "zh": ["张三", "李四", "王五", "赵六"]}
# Each story has a first report and a second. A mark is [text|labels]; P stands for the person.
STORIES = {
    "en": [
        ("Police [arrested|Arrest] P on [Monday|time].", "The [arrest|Arrest] of P was calm."),
        ("The firm never [hired|Hire,Negative] P.", "It is false that they [employed|Hire,Negative] P."),
        ("A gang [murdered|Attack,Die] P.", "They spoke of the [murder|Die,Crime] of P."),
    ],
    "zh": [
        ("警方[周一|time][逮捕|Arrest]了P。", "P被[捕|Arrest]时很平静。"),
        ("公司从未[雇用|Hire,Negative]P。", "他们没有[聘|Hire,Negative]P。"),
        ("歹徒[杀|Attack,Die]了P。", "大家谈起[谋害|Die,Crime]P的事。"),
    ],
}
TYPES = {"Arrest": "Justice", "Hire": "Personnel", "Attack": "Conflict", "Die": "Life"}
_PART = re.compile(r"\[(.+?)\|(.+?)\]|(P)(?![a-z])|(.)")


def add_sentence(document, template, person):
    """Events of one subtype and person corefer."""
    events = []
    for marked, labels, is_person, plain in _PART.findall(template):
        text = marked or plain or person
        span = len(document.text), len(document.text) + len(text), text
        document.text += text
        labels = labels.split(",")
        if is_person:
            filler = Mention(*span, type="PER", subtype="Individual", form="NAM", chain=person)
            document.mentions.append(filler)
        if "time" in labels:
            document.mentions.append(Mention(*span, kind="time"))
        if "Crime" in labels:
            document.mentions.append(Mention(*span, kind="value", type="Crime"))
        polarity = {"polarity": "Negative" if "Negative" in labels else "Positive"}
        events += [
            EventMention(*span, TYPES[name], name, dict(polarity), chain=name + person)
            for name in labels
            if name in TYPES
        ]
    for event in events:
        event.arguments.append(Argument("Person", filler))
    document.event_mentions += events
    document.text += " " if document.language == "en" else ""


def document_of(sentences, language="en", name=""):
    document = Document("", id=name, language=language, layers=frozenset(Layer))
    for template, person in sentences:
        add_sentence(document, template, person)
    document.renumber()
    return document


def make_corpus(language, size, seed):
    chance = random.Random(seed)
    documents = []
    for number in range(size):
        stories = [(story, chance.choice(PEOPLE[language])) for story in chance.sample(STORIES[language], 2)]
        sentences = [(story[0], person) for story, person in stories]
        sentences += [(story[1], person) for story, person in stories if chance.random() < 0.8]
        documents.append(document_of(sentences, language, f"{seed}-{number}"))
    return documents


def vocabulary():
    """Whole English words but for two, and Chinese characters."""
    text = " ".join(f"{STORIES[language]} {PEOPLE[language]}" for language in PEOPLE)
    words = set(re.findall(r"[A-Za-z]+|\S", text)) - {"arrested", "Okafor"}
    return ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##ed", "Oka", "##for", *sorted(words)]
