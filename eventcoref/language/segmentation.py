"""Chinese words, cut by a private jieba tokenizer that starts at once and keeps no cache on disk."""

import re
import sys
import warnings
from collections import defaultdict
from functools import cache
from importlib.resources import files
from math import log

import numpy as np

with warnings.catch_warnings(action="ignore"):  # jieba imports the deprecated pkg_resources
    import jieba

DICTIONARY_TOTAL = 60_101_967  # the sum of the counts in jieba's dictionary

# Common in news, and younger than the dictionary. Each line is a tag and its words.
NEW_WORDS = """
n 新冠 推文 防长 高管 非裔 官媒 网媒 社媒
nz 推特 脸书 微信 微博 抖音 谷歌
v 胜选 败选 据信 据报 发推 封城 染疫 还押 涉恐
"""
_NEW_COUNT = 300
_PIECE = re.compile(
    r"([一-鿕]{2,5000})|([0-9]{1,30}(?:[.,:][0-9]{1,30}){0,6}%?|[A-Za-zÀ-ÖØ-öø-ɏ][A-Za-zÀ-ÖØ-öø-ɏ0-9]{0,60}|\S)"
)


class Segmenter(jieba.Tokenizer):
    """Gives the words of `jieba.cut(HMM=False)`, but keeps numbers and Latin words whole.

    jieba's guesser of unknown words is left off: it is slow, and glues names to their neighbours.
    """

    def __init__(self) -> None:
        super().__init__()
        self.total, self.initialized = DICTIONARY_TOTAL, True
        self.tags: dict[str, str] = {}
        self._lines = (files(jieba) / "dict.txt").read_bytes()
        self._unread = _stretches_by_initial(self._lines)
        self._weights = {0: -log(self.total)}  # by count
        for tag, *words in map(str.split, NEW_WORDS.strip().splitlines()):
            self._read([field for word in words for field in (word, str(_NEW_COUNT), tag)])

    def words(self, text: str) -> list[str]:
        # Reading the whole dictionary takes most of a second. Only words that begin with a character of the
        # text are ever looked up, so reading just those gives the same cut.
        for initial in self._unread.keys() & set(text):
            for start, end in self._unread.get(initial, ()):
                self._read(self._lines[start:end].decode().split())
            self._unread.pop(initial, None)
        words: list[str] = []
        for chinese, other in _PIECE.findall(text):
            if other:
                words.append(other)
                continue
            ends, start = self._best_ends(chinese), 0
            while start < len(chinese):
                words.append(chinese[start : (start := ends[start])])
        return words

    def _best_ends(self, text: str) -> list[int]:
        """Where the word at each position ends on the likeliest path: `get_DAG` and `calc` in one pass."""
        count_of, weights, size = self.FREQ.get, self._weights, len(text)
        scores, ends = [0.0] * (size + 1), list(range(1, size + 1))
        for start in range(size - 1, -1, -1):
            count, end = count_of(text[start], 0), start + 1
            best, is_word = weights[count] + scores[end], count > 0
            while end < size and (count := count_of(text[start : (end := end + 1)])) is not None:
                if count and ((score := weights[count] + scores[end]) >= best or not is_word):
                    best, ends[start], is_word = score, end, True
            scores[start] = best
        return ends

    def _read(self, fields: list[str]) -> None:
        known, words, counts = self.FREQ, fields[::3], list(map(int, fields[1::3]))
        self._weights.update({n: log(n) - log(self.total) for n in set(counts).difference(self._weights)})
        known.update(zip(words, counts, strict=True))
        self.tags.update(zip(words, map(sys.intern, fields[2::3]), strict=True))
        for word in words:
            while (word := word[:-1]) and word not in known:
                known[word] = 0


@cache
def shared_segmenter() -> Segmenter:
    return Segmenter()


def _stretches_by_initial(lines: bytes) -> dict[str, list[tuple[int, int]]]:
    """For each character, the byte ranges of the dictionary's lines that begin with it."""
    data = np.frombuffer(lines, np.uint8)
    starts = np.append(0, np.flatnonzero(data[:-1] == ord("\n")) + 1)
    initials = data[starts].astype(np.int32) << 16 | data[starts + 1].astype(np.int32) << 8 | data[starts + 2]
    bounds = starts[np.diff(initials, prepend=-1) != 0].tolist()
    stretches = defaultdict(list)
    for start, end in zip(bounds, [*bounds[1:], len(lines)], strict=True):
        stretches[lines[start : start + 3].decode(errors="replace")[0]].append((start, end))
    return dict(stretches)
