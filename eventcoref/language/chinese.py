"""The built-in analyser for Chinese: jieba's words, with the tags of its dictionary."""

from collections.abc import Sequence

from eventcoref.language.analysis import Analysis
from eventcoref.language.segmentation import shared_segmenter
from eventcoref.language.sentences import sentence_numbers
from eventcoref.language.tokens import token_offsets
from eventcoref.language.working import WorkingText
from eventcoref.learning.features import Memo

_TRANSLITERATING = frozenset(
    "阿埃艾奥巴拜贝彼波伯勃布茨达戴丹德登迪蒂杜顿多厄恩尔菲芬佛夫弗福盖戈格根圭哈汉豪赫亨霍基吉加贾杰卡凯坎康柯科克肯库奎拉莱"
    "兰朗劳勒雷蕾里丽莉利列林琳隆卢鲁伦罗洛玛马迈麦曼梅蒙米莫姆穆娜纳奈内尼妮宁纽努诺欧帕佩蓬皮珀普奇齐乔切琼瑞萨塞赛桑瑟森莎"
    "舍什施斯丝苏索塔泰坦特提图托瓦威韦维温沃乌西希锡谢辛休逊雅亚娅扬耶伊因尤约泽扎詹兹佐"
)
# Where the dictionary's one tag is not the word's usual one in news.
_CORRECTED_TAGS = {
    **dict.fromkeys(
        ["炸", "遭", "致", "访", "判", "逃", "撞", "砍", "捐", "罚", "赴", "获", "抓", "刺"], "v"
    ),
    **dict.fromkeys(["很", "仅", "较", "仍", "正", "均", "稍", "正在"], "d"),
    **dict.fromkeys(["年", "月", "日", "岁", "号", "起", "位", "次"], "q"),
    **dict.fromkeys(["首都", "英里", "罪", "车", "员", "组", "园", "厂", "县", "村"], "n"),
    **dict.fromkeys(["反", "选", "拘", "踩", "丢", "抵", "押"], "v"),
    **dict.fromkeys(["您", "每", "此"], "r"),
}
_PARTS = {
    tag: part
    for part, tags in {
        "PROPN": "nr nrt nrfg ns nt nz j eng",
        "NOUN": "n ng vn an t tg s q g k",
        "VERB": "v vd vg vi vq i l",
        "ADJ": "a ag b z h",
        "ADV": "d ad df dg",
        "PRON": "r rg rr rz",
        "NUM": "m mg mq",
        "ADP": "p f",
        "CCONJ": "c",
        "PART": "u ud ug uj ul uv uz y",
        "INTJ": "e o",
        "PUNCT": "w",
        "X": "x zg",
    }.items()
    for tag in tags.split()
}


class ChineseAnalyzer:
    identity = "builtin-zh-1"

    def __init__(self) -> None:
        self._segmenter = shared_segmenter()
        self._tags = Memo(self._tag)

    def analyze(self, texts: Sequence[WorkingText]) -> list[Analysis]:
        return [self._analysis(working) for working in texts]

    def _analysis(self, working: WorkingText) -> Analysis:
        words = self._segmenter.words(working.text)
        starts, ends = token_offsets(working.text, words)
        sentences = sentence_numbers(working.text, "zh", starts)
        tags = list(map(self._tags.__getitem__, words))
        return Analysis(working, starts, ends, sentences, words, words, tags, [_PARTS[tag] for tag in tags])

    def _tag(self, word: str) -> str:
        if word[0].isdigit():
            return "m"
        if word[0] < "\u3400":
            return "eng" if word[0].isalpha() else "m" if word == "〇" else "w"
        if not word.isalpha():
            return "w"
        tag = _CORRECTED_TAGS.get(word) or self._segmenter.tags.get(word, "x")
        # The dictionary has no real tag for thousands of single characters.
        return "nrt" if tag in ("x", "zg", "g") and word in _TRANSLITERATING else tag
