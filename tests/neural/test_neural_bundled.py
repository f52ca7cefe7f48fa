"""The bundled models, over the encoders that they download."""

import pytest

import eventcoref
from eventcoref.learning.bundle import bundled_folder

TEXTS = {
    "en": "Police arrested Anna Voss in Berlin on Monday. The arrest came after a bomb killed three people.",
    "zh": "警方星期一在北京逮捕了张伟。他被捕时没有反抗。此前的爆炸造成三人死亡。",
}


@pytest.mark.parametrize(
    ("language", "arrest", "person"),
    [("en", ["arrested", "arrest"], "Anna Voss"), ("zh", ["逮捕", "被捕"], "张伟")],
)
def test_a_bundled_model_finds_one_arrest_in_two_mentions(language, arrest, person):
    pytest.importorskip("peft", reason="needs the extra 'neural'")
    events = {event.subtype: event for event in eventcoref.load(f"{language}-neural")(TEXTS[language]).events}
    assert [mention.text for mention in events["Arrest-Jail"].mentions] == arrest
    assert ("Person", person) in [
        (a.role, a.mention.text) for a in events["Arrest-Jail"].mentions[0].arguments
    ]
    assert "Die" in events


@pytest.mark.parametrize("language", TEXTS)
def test_a_bundled_model_takes_at_most_ten_megabytes(language):
    sizes = [path.stat().st_size for path in (bundled_folder() / f"{language}-neural").iterdir()]
    assert 0 < sum(sizes) <= 10_000_000
