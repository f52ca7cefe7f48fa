"""Small invented files in each corpus format, as {name: content}. The first of each is the one to read."""

import json

THREAD = """<doc id="ENG_DF_000001">
<headline>
Raid on Orlo &amp; Finch
</headline>
<post author="mira" datetime="2031-03-04T08:00:00" id="p1">
Rebels killed two guards on Monday and sold the van. The attack was fined.
</post>
<post author="tom" datetime="2031-03-05T09:00:00" id="p2">
<quote orig_author="mira">
Rebels killed <quote>two</quote> guards
</quote>
They will attack again.
</post>
</doc>
"""


def at(words, after=""):
    return f'offset="{THREAD.index(words, THREAD.index(after))}" length="{len(words)}"'


def _ere_event(id, label, realis, words, arguments="", after=""):
    main, subtype = label.split(".")
    opening = f'<event_mention id="{id}" type="{main}" subtype="{subtype}" realis="{realis}">'
    return f"{opening}<trigger {at(words, after)}>{words}</trigger>{arguments}</event_mention>"


ERE_ENTITIES = f"""<entities>
<entity id="ent-1" type="PER" specificity="specific">
<entity_mention id="m-1" noun_type="NOM" {at("two guards")}><mention_text>two guards</mention_text>
<nom_head {at("guards")}>guards</nom_head></entity_mention></entity>
<entity id="ent-2" type="PER" specificity="specific">
<entity_mention id="m-2" noun_type="NOM" {at("Rebels")}><mention_text>Rebels</mention_text></entity_mention>
<entity_mention id="m-3" noun_type="PRO" {at("They")}><mention_text>They</mention_text></entity_mention>
</entity>
<entity id="ent-3" type="ORG" specificity="specific">
<entity_mention id="m-4" noun_type="NAM" {at("Orlo &amp; Finch")}>
<mention_text>Orlo &amp; Finch</mention_text></entity_mention></entity>
<entity id="ent-4" type="PER" specificity="specific">
<entity_mention id="m-5" noun_type="NAM" {at("tom")}><mention_text>tom</mention_text></entity_mention>
</entity></entities>
<fillers><filler id="f-1" type="time" nom_time="2031-03-03" {at("Monday")}>Monday</filler></fillers>
"""
_ERE_ARGUMENTS = """<em_arg entity_id="ent-1" entity_mention_id="m-1" role="victim" realis="true"/>
<em_arg filler_id="f-1" role="time" realis="true"/>"""
ERE = f"""<deft_ere doc_id="ENG_DF_000001" source_type="multi_post">{ERE_ENTITIES}<hoppers>
<hopper id="h-1">{_ere_event("em-1", "conflict.attack", "actual", "killed")}
{_ere_event("em-2", "conflict.attack", "actual", "attack")}</hopper>
<hopper id="h-2">{_ere_event("em-3", "life.die", "actual", "killed", _ERE_ARGUMENTS)}</hopper>
<hopper id="h-3">{_ere_event("em-4", "justice.fine", "actual", "fined")}</hopper>
<hopper id="h-4">{_ere_event("em-5", "conflict.attack", "other", "attack", after="They")}</hopper>
</hoppers></deft_ere>
"""


def cat_tokens(*sentences):
    words = [(number, word) for number, sentence in enumerate(sentences) for word in sentence.split()]
    return "\n".join(f'<token t_id="{n}" sentence="{s}">{w}</token>' for n, (s, w) in enumerate(words, 1))


def _markable(tag, id, *tokens, more=""):
    anchors = "".join(f'<token_anchor t_id="{token}"/>' for token in tokens)
    return f'<{tag} m_id="{id}" {more}>{anchors}</{tag}>'


_CAT_TOKENS = cat_tokens("Police rounded the men up .", "The arrests did n't last .", "Crowds left .")
ECB = f"""<Document doc_name="36_1ecbplus.xml">{_CAT_TOKENS}<Markables>
{_markable("ACTION_OCCURRENCE", 1, 2, 5)}{_markable("ACTION_STATE", 2, 8)}
{_markable("NEG_ACTION_ASPECTUAL", 3, 11)}{_markable("ACTION_OCCURRENCE", 4, 14)}
{_markable("HUMAN_PART_ORG", 5, 1)}{_markable("ACTION_OCCURRENCE", 6)}</Markables><Relations>
<CROSS_DOC_COREF r_id="1" note="A"><source m_id="1"/><source m_id="2"/><target m_id="6"/></CROSS_DOC_COREF>
<CROSS_DOC_COREF r_id="2" note="A"><source m_id="3"/><target m_id="7"/></CROSS_DOC_COREF>
</Relations></Document>
"""
NEWSREADER = f"""<Document doc_name="raid" lang="en">{_CAT_TOKENS}<Markables>
{_markable("EVENT_MENTION", 1, 2, 5, more='polarity="POS" tense="PAST" modality="AM: not sure"')}
{_markable("EVENT_MENTION", 2, 8)}{_markable("EVENT", 3)}{_markable("ENTITY", 4, more='ent_type="PER"')}
{_markable("ENTITY_MENTION", 5, 3, 4, more='head="men" syntactic_type="NOM"')}
{_markable("TIMEX3", 6, more='functionInDocument="CREATION_TIME" value="2031-03-04"')}</Markables><Relations>
<REFERS_TO r_id="1"><source m_id="1"/><source m_id="2"/><target m_id="3"/></REFERS_TO>
<REFERS_TO r_id="2"><source m_id="5"/><target m_id="4"/></REFERS_TO>
<HAS_PARTICIPANT r_id="3" sem_role="Arg1"><source m_id="1"/><target m_id="5"/></HAS_PARTICIPANT>
</Relations></Document>
"""


def _nugget(start, text):
    return {"startOffset": start, "endOffset": start + len(text), "text": text}


_BREACH = {"type": "Attack", "subtype": "Databreach"}
_VICTIM = {**_nugget(1, "Orlo"), "type": "Organization", "role": {"type": "Victim"}}
_CASIE_EVENTS = [
    {**_BREACH, "realis": "Actual", "nugget": _nugget(6, "was hacked"), "argument": [_VICTIM]},
    {**_BREACH, "realis": "General", "nugget": _nugget(27, "was leaked.")},
]
CASIE = {
    "content": "Orlo was hacked. Its data was leaked",
    "cyberevent": {"hopper": [{"events": _CASIE_EVENTS}]},
    "info": {"date": "2031_03_4", "title": "Orlo hacked"},
}

CEC = """<?xml version="1.0" encoding="UTF-8"?>
<Body>
\t<Title>青岚镇起火</Title> 青岚网
\t<ReportTime type="absTime">2031年3月4日</ReportTime>
\t<Content>
\t\t<Paragraph><Sentence>
\t\t\t<Event eid="e1">
\t\t\t\t<Time>昨晚</Time>，
\t\t\t\t<Obeject>仓库</Obeject>发生
\t\t\t\t<Denoter type="emergency">火灾</Denoter>
\t\t\t</Event>。
\t\t</Sentence></Paragraph>
\t\t<Paragraph><Event polarity="negative">无<participant>人</participant>
\t\t\t<Denoter type="Statechange">伤亡</Denoter></Event><Event>。</Event></Paragraph>
\t</Content>
</Body>
"""

_MAVEN_MENTIONS = [
    {"id": "a", "trigger_word": "attacked", "sent_id": 0, "offset": [1, 2]},
    {"id": "b", "trigger_word": "raid", "sent_id": 1, "offset": [1, 2]},
]
MAVEN_TEXT = {
    "id": "m1",
    "title": "The raid",
    "tokens": [["Rebels", "attacked", "in", "1912", "."], ["The", "raid", "(", "failed", ")", "."]],
    "TIMEX": [{"id": "t", "mention": "1912", "type": "DATE", "sent_id": 0, "offset": [3, 4]}],
}
MAVEN = {**MAVEN_TEXT, "events": [{"id": "e", "type": "Attack", "mention": _MAVEN_MENTIONS}]}
MAVEN_TEST = {**MAVEN_TEXT, "event_mentions": [{**m, "type": "Attack"} for m in _MAVEN_MENTIONS]}

UMR = """# :: snt1
Words: 仓库 发生 爆炸 。
# sentence level graph:
(s1x / 爆炸-01)
# alignment:
s1x: 2-3
# :: snt2
Words: 事故 原因 不明 ， 此事 待查 。
# sentence level graph:
(s2x / 事故)
# alignment:
s2x: 1-1
s2x2: 0-0
s2x3: 5-5
# document level annotation:
(s2s0 / sentence
    :coref ((s1x :same-event s2x2)
        (s2x2 :same-event s2x)
        (s2x :same-event s2x3)))
"""

BRAT_TEXT = "Police rounded Ann and Bo up. The arrests upset them."
BRAT = """T1\tArrest 7 14;26 28\trounded up
T2\tPerson 15 18\tAnn
T3\tPerson 23 25\tBo
T4\tArrest 34 41\tarrests
T5\tEmotion 42 47\tupset
E1\tArrest:T1 Suspect:T2 Suspect2:T3
E2\tArrest:T4
E3\tEmotion:T5 Cause:E2
A1\tNegation E3
M1\tTense E1 Past
*\tEquiv T1 T4
R1\tSibling Arg1:T2 Arg2:T3
N1\tReference T2 Wikidata:Q1\tAnn
#1\tAnnotatorNotes T2\tunsure
"""

TBF = """#BeginOfDocument d1
sys\td1\tE2\t30,37\tarrests\tjustice.arrestjail\tNOT_ANNOTATED\t0.9
sys\td1\tE1\t7,14;19,21\trounded up\tJustice_Arrest-Jail\tActual
sys\td1\tE3\t30,37\tarrests\tAttack\tOther
@Coreference\tR1\tE1,E2
@After\tR2\tE1,E3
#EndOfDocument
"""

CONLL = """#begin document (nw/xinhua/00/raid); part 001
nw/raid  1  0  Police   NNS  (TOP(S(NP*)  -  -  -  -  *  (ARG0*)  -
nw/raid  1  1  rounded  VBD  (VP*         -  -  -  -  *  (V*)     (7|(2)
nw/raid  1  2  up       RP   *)))         -  -  -  -  *  *        7)

nw/raid  1  0  Arrests  NNS  (TOP*)       -  -  -  -  *  *        (7)|(2)

#end document
"""

SAMPLES = {
    "ere": {"ere/ENG_DF_000001.rich_ere.xml": ERE, "source/ENG_DF_000001.xml": THREAD},
    "ere_source": {"ENG_DF_000001.xml": THREAD},
    "ecb": {
        "ECB+/36/36_1ecbplus.xml": ECB,
        "ECBplus_coreference_sentences.csv": "Topic,File,Sentence Number\n36,1ecbplus,0\n36,1ecbplus,1 \n",
    },
    "newsreader": {"raid.xml": NEWSREADER},
    "casie": {"7.json": json.dumps(CASIE)},
    "cec": {"fire.xml": CEC},
    "maven": {"part.jsonl": json.dumps(MAVEN) + "\n"},
    "umr": {"blast.umr": UMR},
    "brat": {"raid.ann": BRAT, "raid.txt": BRAT_TEXT},
    "tbf": {"run.tbf": TBF},
    "conll": {"raid.v4_gold_conll": CONLL},
}


def save(folder, files):
    """Write files under a folder, and return the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))
