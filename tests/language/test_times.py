import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcoref.language.numbers import numbers_in
from eventcoref.language.times import normalize_time, time_key, times_clash

WEDNESDAY = "2021-02-24"


def language_of(text):
    return "en" if text.isascii() else "zh"


@pytest.mark.parametrize(
    ("texts", "value"),
    [
        ("Monday night|Feb. 22|22nd of February 2021|two days ago|2021-02-22 10:30|the 22nd", "2021-02-22"),
        (
            "星期一|前天|2月22日|二〇二一年二月二十二日|本周一|本月22号|两天前|周一（2月22日）下午1点",
            "2021-02-22",
        ),
        ("today|Wednesday|3:30 p.m. Wednesday|later today|今晚|星期三", WEDNESDAY),
        ("last Wednesday|上周三|Wednesday of last week", "2021-02-17"),
        ("next Monday|下星期一", "2021-03-01"),
        ("this week|本周", "2021-W08"),
        ("last weekend|a week ago|上个星期|上周末", "2021-W07"),
        (
            "November|last November|November last year|three months ago|去年十一月|11月份|一年前的11月",
            "2020-11",
        ),
        ("March|next month|下个月初", "2021-03"),
        ("last February|去年2月", "2020-02"),
        ("two years ago|late 2019|前年|2019年底|2019年前", "2019"),
        ("that March|同年3月", "XXXX-03"),
        (
            "three days|recently|every Monday|two days later|that day|the 1990s|0500 UTC|February 30|2007-08",
            None,
        ),
        ("三天|3个月|35年|目前|当天|每周一|几天前|10月4日至6日|1970年代|14日内|13月|晚上9点", None),
    ],
)
def test_a_time_is_read_against_the_documents_date(texts, value):
    found = {text: normalize_time(text, language_of(text), WEDNESDAY) for text in texts.split("|")}
    assert found == dict.fromkeys(found, value)


@pytest.mark.parametrize(
    ("text", "value"),
    [("Monday", "2021-03-01"), ("November", "2021-11"), ("3日", "2021-03-03"), ("昨天", "2021-02-23")],
)
def test_a_future_time_lies_ahead_unless_it_says_otherwise(text, value):
    assert normalize_time(text, language_of(text), WEDNESDAY, future=True) == value


def test_the_turn_of_the_year():
    values = [normalize_time(text, "zh", "2021-01-01") for text in ["昨天", "本周", "上个月", "30日"]]
    assert values == ["2020-12-31", "2020-W53", "2020-12", "2020-12-30"]


def test_without_a_date_only_what_the_phrase_says_is_known():
    values = [normalize_time(text, "en", None) for text in ["Feb. 22", "May 2020", "Monday", "yesterday"]]
    assert values == ["XXXX-02-22", "2020-05", "XXXX-WXX-1", None]


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("Monday", "Tuesday", True),
        ("Monday", "Monday night", False),
        ("昨天", "今天", True),
        ("昨天", "昨晚", False),
        ("去年3月", "今年3月", True),
        ("去年3月", "3月5日", False),
        ("February 22, 2021", "Tuesday", True),
        ("February 22, 2021", "2021", False),
        ("Monday", "yesterday", None),
        ("Monday", "three days", None),
    ],
)
def test_clashes_without_a_date(first, second, clash):
    keys = [time_key(text, language_of(text)) for text in (first, second)]
    assert times_clash(*keys) is times_clash(*reversed(keys)) is clash


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("2020-W53", "2021-01-02", False),
        ("2021-W08", "2021-03", True),
        ("2021-02-22T10:30", "2021-02-23", True),
        ("PRESENT_REF", "2021", None),
    ],
)
def test_clashes_between_values(first, second, clash):
    assert times_clash(first, second) is clash


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("forty-eight dead and two hundred and five hurt", [48, 205]),
        ("1.5 million, 3,000 and a dozen", [1_500_000, 3000, 12]),
        ("one million two hundred thousand", [1_200_000]),
        ("two three, hundreds, someone", [2, 3]),
        ("十二人死，一百零五人伤", [12, 105]),
        ("1.8万、三万五、20多万、一亿两千万", [18_000, 35_000, 200_000, 120_000_000]),
        ("二〇二一年，数十人，十几人，百分之三十", [2021, 30]),
    ],
)
def test_numbers(text, numbers):
    assert numbers_in(text, language_of(text)) == numbers


PIECES = "0 1 29 999 2021 二 十 万 多 数 零 元 年 月 日 前 上 周 去年 ² - / . ,"
PIECES += " last next a May Monday day year ago of the st s hundred and"


@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=8).map("".join),
    st.sampled_from(["zh", "en"]),
    st.sampled_from([None, WEDNESDAY, "0001-01-01", "9999-12-31", "soon"]),
)
def test_any_phrase_agrees_with_itself(text, language, date):
    assert all(number >= 0 for number in numbers_in(text, language))
    for value in [normalize_time(text, language, date), time_key(text, language)]:
        assert times_clash(value, value) is (False if value else None)
