import pytest
from hypothesis import given
from language.test_working import ANY_TEXT, ARTICLES, full_width

from eventcoref.document import Document
from eventcoref.errors import LanguageError
from eventcoref.language.detection import detect_language, require_language

ENGLISH = [
    ARTICLES["en"],
    ARTICLES["en"].upper(),
    full_width(ARTICLES["en"]),
    "Hi",
    "Quake kills dozens, troops deployed near border towns",
    "Xi Jinping (习近平) visits Paris",
    "Robin van Persie, Kevin de Bruyne, Oscar de la Hoya, Ursula von der Leyen, Lucas dos Santos",
    "jose garcia, wei zhang, piotr kowalczyk, anna svensson, kofi mensah",
    "Real Madrid 2 Deportivo La Coruña 1\nLas Palmas 0 Athletic Bilbao 3\nLe Havre 1 Paris SG 1",
    "Russian President Vladimir Putin (Владимир Путин) resigned.",
    "Two die as LA van hits El Paso bus",
    "Hackers exploit unpatched plugin, ransomware botnet spreads malware",
]
CHINESE = [
    ARTICLES["zh"],
    "好",
    "警方逮捕了嫌犯，審判將於五月開始。",
    "Apple发布iPhone 15 Pro Max",
    "Taylor Swift、Ed Sheeran、Billie Eilish和Bruno Mars出席了Grammy Awards。",
    "日本歌手宇多田光（宇多田ヒカル）星期一宣布结婚。",
    "详见 https://www.example.org/news/world/asia/story",
]
OTHERS = [
    "La police a arrêté un homme lundi à Paris après une attaque.",
    "Die Polizei hat am Montag einen Mann in Berlin festgenommen.",
    "La policía detuvo a un hombre el lunes en Madrid por el ataque.",
    "LA POLICÍA DETUVO A UN HOMBRE EL LUNES EN MADRID POR EL ATAQUE.",
    "Polisi menangkap seorang pria di Jakarta pada hari Senin.",
    "De politie heeft maandag een man in Utrecht aangehouden.",
    "La polizia ha arrestato un uomo a Roma dopo l'attacco di ieri.",
    "Poliisi pidätti miehen maanantaina Helsingissä iskun jälkeen.",
    "Polis pazartesi günü Ankara'da saldırının ardından şüpheliyi tutukladı.",
    "Полиция задержала мужчину в понедельник.",
    "警察は月曜日に東京で男を逮捕した。",
    "경찰은 월요일 서울에서 남성을 체포했다.",
    "اعتقلت الشرطة رجلا يوم الاثنين.",
    "पुलिस ने सोमवार को एक व्यक्ति को गिरफ्तार किया।",
]


@pytest.mark.parametrize(("text", "language"), [*((t, "en") for t in ENGLISH), *((t, "zh") for t in CHINESE)])
def test_english_and_chinese_are_told_apart(text, language):
    assert detect_language(Document(text)) == language


@pytest.mark.parametrize("text", OTHERS)
def test_a_third_language_is_refused(text):
    with pytest.raises(LanguageError, match=r"a\.txt: is in neither Chinese nor English"):
        detect_language(Document(text, source="a.txt"))


def test_a_stated_language_is_believed():
    assert detect_language(Document(OTHERS[0], language="en")) == "en"


def test_only_the_prose_counts():
    text = "This is the header of the file that was sent by the agency 警方逮捕了他"
    assert detect_language(Document(text, prose=((len(text) - 6, len(text)),))) == "zh"


def test_a_model_refuses_the_other_language_but_takes_text_without_letters():
    with pytest.raises(LanguageError, match="is in Chinese, but the model reads English"):
        require_language(Document(ARTICLES["zh"]), "en")
    for text in ["", " \n", "12:30 — 4%。"]:
        require_language(Document(text), "zh")
        require_language(Document(text), "en")


@given(ANY_TEXT)
def test_any_text_gets_a_language_or_a_refusal(text):
    try:
        assert detect_language(Document(text)) in ("zh", "en")
    except LanguageError as error:
        assert "neither" in str(error)
