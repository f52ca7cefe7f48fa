"""The five kinds of error in Chen and Ng's section 6: the paper's example of each, and new ones."""
# ruff: noqa: E501

from functools import cache

import pytest
from marked_text import marked

import eventcoref

GIVEN = "subtypes,attributes,arguments,entity-types,entity-chains"
SHORTHAND = {
    "PERSON": "PER Individual NAM",
    "GROUP": "PER Group NOM",
    "TITLE": "PER Individual NOM",
    "CITY": "GPE Population-Center NAM",
    "NATION": "GPE Nation NAM",
}

DECIDED = {
    "timestamps": [
        (
            "zh",
            "{去年三月间|t time}{杨光南|y PERSON}在{上海|s CITY}首度[被捕|A Arrest-Jail Person=y Place=s Time-Within=t]。"
            "{杨光南|y PERSON}在{上海|s CITY}再度[被捕|B Arrest-Jail Person=y Place=s]。",
        ),
        (
            "en",
            "{Last March|t time}, {Yang Guangnan|y PERSON} was [arrested|A Arrest-Jail Person=y Place=s Time-Within=t] in {Shanghai|s CITY} for the first time. "
            "{Yang Guangnan|y PERSON} was [arrested|B Arrest-Jail Person=y Place=s] again in {Shanghai|s CITY}.",
        ),
        (
            "zh",
            "{里昂|l CITY}{星期一|t time}遭到[袭击|A Attack Place=l Time-Within=t]。"
            "{里昂|l CITY}{2019年|u time}也遭到[袭击|B Attack Place=l Time-Within=u]。",
        ),
        (
            "en",
            "{Lyon|l CITY} was [attacked|A Attack Place=l Time-Within=t] on {Monday|t time}. "
            "{Lyon|l CITY} was [attacked|B Attack Place=l Time-Within=u] in {2019|u time}.",
        ),
        (
            "en",
            "{Lyon|l CITY} was [attacked|A Attack Place=l Time-Within=t] {yesterday|t time}. "
            "Nobody has claimed the {March 2|u time} [attack|A Attack Time-Within=u].",
        ),
    ],
    "incompatible triggers": [
        (
            "zh",
            "{萨姆·努乔马|n PERSON}{28日|t time}乘{专机|v VEH Air NOM}抵达{平壤|p CITY}开始对{朝鲜|k NATION}进行正式友好[访问|A Transport Artifact=n Vehicle=v Destination=k]。"
            "{纳米比亚|m NATION}{总统|n TITLE}{萨姆·努乔马|n PERSON}{28日|t time}乘{专机|v VEH Air NOM}[抵达|B Transport Artifact=n Vehicle=v Destination=p Time-Within=t]{平壤|p CITY}。",
        ),
        (
            "zh",
            "{王立|w PERSON}[访问|A Transport Artifact=w]了当地。"
            "{王立|w PERSON}随后[逃离|B Transport Artifact=w]。",
        ),
        (
            "en",
            "{Rebels|r GROUP} [shelled|A Attack Attacker=r] the outskirts for hours. "
            "Witnesses said that {rebels|r GROUP} also [stabbed|B Attack Attacker=r] several captives.",
        ),
    ],
    "important arguments": [
        (
            "zh",
            "{代表团|d GROUP}[访问|A Transport Artifact=d Destination=s]了{瑞典|s NATION}。"
            "[访问|B Transport Artifact=d Destination=k]{丹麦|k NATION}期间，中国基督教{代表团|d GROUP}举行记者招待会。",
        ),
        (
            "en",
            "The {delegation|d GROUP} [visited|A Transport Artifact=d Destination=s] {Sweden|s NATION}. "
            "During their [visit|B Transport Artifact=d Destination=k] in {Denmark|k NATION}, the {delegation|d GROUP} held a press conference.",
        ),
        (
            "zh",
            "{警方|c GROUP}[逮捕|A Arrest-Jail Agent=c Person=a]了{王立|a PERSON}。"
            "{警方|c GROUP}[逮捕|B Arrest-Jail Agent=c Person=b]了{陈平|b PERSON}。",
        ),
        (
            "en",
            "Three {people|a GROUP} were [killed|A Die Victim=a] in the flood. "
            "Twelve {people|b GROUP} were [killed|B Die Victim=b] in the blaze.",
        ),
    ],
    "synonymous triggers": [
        (
            "zh",
            "{犹太人|j GROUP}针对{阿拉伯人|a GROUP}的[暴力|A Attack Attacker=j Target=a]仍在持续。"
            "[冲突|A Attack]双方互不相让。",
        ),
        (
            "en",
            "The [violence|A Attack Attacker=j Target=a] of {settlers|j GROUP} against {villagers|a GROUP} goes on. "
            "Both parties to the [conflict|A Attack] stand firm.",
        ),
        (
            "zh",
            "{王立|w PERSON}在事故中[遇难|A Die Victim=w]。"
            "{他|w PER Individual PRO}当场[丧生|A Die Victim=w]。",
        ),
        (
            "en",
            "{Voss|v PERSON} was [detained|A Arrest-Jail Person=v] at home. "
            "The [arrest|A Arrest-Jail] was calm.",
        ),
    ],
    "compatible arguments": [
        (
            "zh",
            "{王立|w PERSON}[访问|A Transport Artifact=w Destination=j]{日本|j NATION}。"
            "{王立|w PERSON}[访问|A Transport Artifact=w Destination=t]{东京|t CITY}。",
        ),
        (
            "en",
            "{Yugoslavia|y NATION}'s {head|h TITLE} of state [visited|A Transport Artifact=h Destination=b] {Bosnia|b NATION} for the first time. "
            "{Kostunica|k PERSON} [visited|A Transport Artifact=k Destination=s] {Sarajevo|s CITY}, the capital.",
        ),
        (
            "en",
            "{Voss|v PERSON} was [arrested|A Arrest-Jail Person=v Place=f] in {France|f NATION}. "
            "{Voss|v PERSON} was [arrested|A Arrest-Jail Person=v Place=p] in {Paris|p CITY}.",
        ),
        (
            "zh",
            "该国{总理|t TITLE}在{法国|f NATION}[被捕|A Arrest-Jail Person=t Place=f]。"
            "{王立|w PERSON}是在{巴黎|p CITY}[被捕|A Arrest-Jail Person=w Place=p]的。",
        ),
        (
            "en",
            "{Voss|v PERSON} was [arrested|A Arrest-Jail Person=v Place=a] in the {United States|a NATION}. "
            "{Voss|v PERSON} was [arrested|A Arrest-Jail Person=v Place=b] in the {U.S.|b NATION} at home.",
        ),
    ],
}
# At its own threshold the linker gets these wrong, but the remedy still tells each from a changed copy.
WEIGHED = [
    (
        "en",
        "{Sam Nujoma|n PERSON} came by {plane|v VEH Air NOM} for a goodwill [visit|A Transport Artifact=n Vehicle=v Destination=k] to {North Korea|k NATION}. "
        "{Nujoma|n PERSON} [arrived|B Transport Artifact=n Vehicle=v Destination=p] in {Pyongyang|p CITY} by {plane|v VEH Air NOM}.",
        {"[arrived|B": "[visited|A", "] in {Pyongyang": "] {Pyongyang"},
    ),
    (
        "en",
        "{Voss|v PERSON} [visited|A Transport Artifact=v] in the spring. "
        "{Voss|v PERSON} then [fled|B Transport Artifact=v].",
        {"[fled|B": "[visited|A"},
    ),
    (
        "zh",
        "{南斯拉夫|y NATION}国家{元首|h TITLE}第一次对{波黑|b NATION}进行这样的[访问|A Transport Artifact=h Destination=b]。"
        "{科什图尼察|k PERSON}[访问|A Transport Artifact=k Destination=s]{波黑|b NATION}首都{萨拉热窝|s CITY}。",
        {
            "[访问|A Transport Artifact=k": "[访问|B Transport Artifact=k",
            "{波黑|b NATION}首都{萨拉热窝": "{丹麦|d NATION}首都{哥本哈根",
        },
    ),
]
# An article's first sentences nearly always tell one story, so the cases come later.
OPENING = {
    "zh": "一周新闻回顾\n本周天气寒冷。股市小幅上涨。\n",
    "en": "The week in review\nThe weather was cold. Markets rose a little.\n",
}
load = cache(eventcoref.load)


def article(language, markup):
    for name, labels in SHORTHAND.items():
        markup = markup.replace(name, labels)
    return marked(OPENING[language] + markup, date="2021-03-03")


@pytest.mark.parametrize(
    ("language", "markup"),
    [
        pytest.param(*case, id=f"{kind}-{n}")
        for kind, cases in DECIDED.items()
        for n, case in enumerate(cases)
    ],
)
def test_the_bundled_linker_gets_it_right(language, markup):
    key = article(language, markup)
    assert len(load(language)(key, given=GIVEN).events) == len(key.events)


@pytest.mark.parametrize(("language", "markup", "changes"), WEIGHED, ids=range(len(WEIGHED)))
def test_one_event_scores_clearly_higher_than_two(language, markup, changes):
    changed = markup
    for old, new in changes.items():
        changed = changed.replace(old, new)
    chances = {}
    for key in (article(language, markup), article(language, changed)):
        chances[len(key.events)] = (
            load(language)(key, given=GIVEN, threshold=0).event_mentions[-1].link_score or 0
        )
    assert chances[1] > chances[2] + 0.1
