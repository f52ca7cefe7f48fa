import re

import pytest

from eventcoref.document import Argument, Document, EventMention, Layer, Mention

FACT = {"polarity": "Positive", "modality": "Asserted", "genericity": "Specific", "tense": "Past"}


class Labeller:
    """Labels a text by quoting it. "arrest@1" is the second place where "arrest" stands."""

    def __init__(self, text, **settings):
        self.document = Document(text, layers=frozenset(Layer), **settings)

    def find(self, quote):
        words, _, index = quote.partition("@")
        return *list(re.finditer(re.escape(words), self.document.text))[int(index or 0)].span(), words

    def mention(self, quote, chain="", form="NAM", type="PER", **labels):
        self.document.mentions.append(Mention(*self.find(quote), chain=chain, form=form, type=type, **labels))
        return self.document.mentions[-1]

    def trigger(self, quote, chain="", subtype="Attack", roles=(), attributes=FACT, **labels):
        arguments = [Argument(role, mention) for role, mention in dict(roles).items()]
        trigger = EventMention(*self.find(quote), None, subtype, attributes, arguments, chain=chain, **labels)
        self.document.event_mentions.append(trigger)
        return trigger

    def done(self):
        self.document.renumber()
        return self.document


@pytest.fixture(scope="session")
def label():
    return Labeller


def arrest_story(text, language, police, short, full, place, day, first, second, trial, third):
    story = Labeller(text, id=language, language=language, date="2024-03-05")
    roles = {
        "Agent": story.mention(police, "police", "NOM"),
        "Person": story.mention(short, "voss"),
        "Time-Within": story.mention(day, "day", None, None, kind="time", value="2024-03-04"),
    }
    story.trigger(first, "arrest", "Arrest-Jail", roles, id="a")
    reasons = (("same subtype", 1.25), ("far apart", -0.5))
    roles = {"Place": story.mention(place, "town", type="GPE")}
    story.trigger(second, "arrest", "Arrest-Jail", roles, antecedent="a", link_score=0.93, reasons=reasons)
    roles = {"Defendant": story.mention(full, "voss")}
    story.trigger(trial, "trial", "Trial-Hearing", roles, {**FACT, "tense": "Future"})
    story.trigger(third, "arrest", "Arrest-Jail", antecedent="a", link_score=0.6)
    return story.done()


@pytest.fixture
def english():
    text = (
        "Police arrested Voss on Monday. The detention in Leeds was calm.\n\n"
        "Anna Voss will stand trial. Her capture took months."
    )
    quotes = "Police|Voss|Anna Voss|Leeds|Monday|arrested|detention|trial|capture"
    return arrest_story(text, "en", *quotes.split("|"))


@pytest.fixture
def chinese():
    text = "警方周一逮捕了沃斯。这次在上海的拘捕很平静。\n安娜·沃斯将受审。她落网花了数月。"
    quotes = "警方|沃斯|安娜·沃斯|上海|周一|逮捕|拘捕|受审|落网"
    return arrest_story(text, "zh", *quotes.split("|"))


@pytest.fixture(params=["english", "chinese"])
def story(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def tangle():
    """Triggers that coincide, nest, cross and come in pieces."""
    tangle = Labeller("They shot dead two men, and took the rest in.", language="en")
    tangle.trigger("shot", subtype="Attack")
    tangle.trigger("shot", subtype="Injure")
    tangle.trigger("shot dead", subtype="Die")
    tangle.trigger("dead two", subtype="Execute")
    pieces = (tangle.find("took")[:2], tangle.find("in")[:2])
    tangle.trigger("took the rest in", subtype="Arrest-Jail", pieces=pieces)
    return tangle.done()


@pytest.fixture(scope="session")
def hostile():
    """A document that has the given text in every place that a user controls."""

    def build(text):
        player = Mention(0, len(text), text, kind="time", value=text, id=text, chain=text)
        first, second = (
            EventMention(
                0, len(text), text, text, text + end, {text: text}, [Argument(text, player)], chain=text
            )
            for end in ("", "s")
        )
        first.id, second.antecedent, second.reasons = text, text, ((text, 1.0),)
        labels = {"mentions": [player], "event_mentions": [first, second], "layers": frozenset(Layer)}
        return Document(text, text, text, text, **labels, source=text, fields={"title": text + "."})

    return build
