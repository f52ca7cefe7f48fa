import copy
import runpy
from pathlib import Path

import pytest

from eventcoref.display import html

webdriver = pytest.importorskip("selenium.webdriver", reason="needs the extra 'dev'")
Keys = webdriver.Keys


@pytest.fixture(scope="module")
def browser():
    opened = runpy.run_path(Path(__file__).parents[2] / "scripts" / "screenshot.py")["open_browser"]()
    if opened is None:
        pytest.skip("needs chromium and chromedriver on PATH")
    with opened:
        yield opened


class Page:
    def __init__(self, browser, path):
        self.browser, self.path = browser, path

    def show(self, source):
        self.path.write_text(source, encoding="utf-8")
        self.browser.get(self.path.as_uri())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector) if element.is_displayed()]

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def style(self, selector, name):
        return [element.value_of_css_property(name) for element in self.all(selector)]


@pytest.fixture
def page(browser, tmp_path):
    yield Page(browser, tmp_path / "page.html")
    assert browser.get_log("browser") == []


def words(document, *indices):
    return [document.event_mentions[index].text for index in indices]


def test_a_click_lights_the_chain_and_explains_the_link(page, story):
    page.show(html.page(story))
    first, second, other, third = page.style("mark", "background-color")
    assert first == second == third != other
    assert story.events[0].summary.who[1].name in page.texts(".ec-summary")[0]
    assert page.texts(".ec-detail") == []

    page.all("mark")[1].click()
    assert page.texts("mark.ec-lit") == words(story, 0, 1, 3)
    assert page.style("mark", "background-color")[0] != first
    assert page.texts('.ec-argument[data-roles="Place"]') == [story.events[0].summary.where[0].name]
    assert len(page.all(".ec-arcs path")) == 2
    [detail] = page.texts(".ec-detail")
    for expected in ("Place", "Past tense", *words(story, 0), "0.93", "same subtype", "+1.25", "-0.50"):
        assert expected in detail

    page.all(".ec-heading")[1].click()
    assert page.texts("mark.ec-lit") == words(story, 2)
    page.all("mark")[2].click()
    assert page.all(".ec-lit, .ec-argument, .ec-arcs path") == []


def test_the_keyboard_does_it_all(page, story):
    page.show(html.page(story))
    page.press(Keys.TAB)
    assert page.style("mark", "outline-style")[:2] == ["solid", "none"]
    page.press(Keys.ENTER)
    assert page.texts("mark.ec-chosen") == words(story, 0)
    page.press(Keys.RIGHT, Keys.RIGHT)
    assert page.texts("mark.ec-chosen") == words(story, 3)
    page.press(Keys.RIGHT, Keys.LEFT, Keys.LEFT)
    assert page.texts("mark.ec-chosen") == words(story, 1)
    page.press(Keys.TAB, Keys.SPACE)
    assert page.texts("mark.ec-lit") == words(story, 2)
    page.press(Keys.ESCAPE)
    assert page.all(".ec-lit") == []
    page.press(Keys.TAB, Keys.TAB, Keys.ENTER)
    assert page.texts(".ec-card.ec-lit .ec-label") == ["Arrest-Jail"]


def test_tangled_triggers_can_each_be_chosen(page, tangle):
    page.show(html.page(tangle))
    lit = {}
    for badge in page.all(".ec-badge"):
        badge.click()
        [subtype] = page.texts(".ec-card.ec-lit .ec-label")
        lit[subtype] = " ".join(page.texts(".ec-run.ec-lit")).split()
    assert lit == {
        "Attack": ["shot"],
        "Injure": ["shot"],
        "Die": ["shot", "dead"],
        "Execute": ["dead", "two"],
        "Arrest-Jail": ["took", "in"],
    }


def test_a_key_shows_wrong_and_missed_links(page, story):
    key = copy.deepcopy(story)
    story.event_mentions[3].chain = story.event_mentions[2].chain
    page.show(html.page(story, key))
    assert page.texts("summary") == ["Against the key: 1 wrong link, 1 missed link"]
    page.all(".ec-faults .ec-go")[0].click()
    assert page.texts("mark.ec-chosen") == words(key, 3)
    assert [path.get_attribute("data-kind") for path in page.all("path")] == ["wrong", "missed"]
    assert page.texts(".ec-detail .ec-fault .ec-go") == words(key, 2, 1)


def test_outputs_of_one_notebook_keep_apart(page, english, chinese):
    outputs = "".join(document._repr_html_() for document in (english, english, chinese))
    page.show(f'<!doctype html><meta charset="utf-8"><p id="own"><mark>own</mark></p>{outputs}')
    assert page.style("#own mark", "background-color") == ["rgba(255, 255, 0, 1)"]
    page.all("article:nth-of-type(2) mark")[2].click()
    page.all("article:nth-of-type(3) mark")[0].click()
    page.press(Keys.RIGHT)
    chosen = [page.texts(f"article:nth-of-type({number}) mark.ec-chosen") for number in (1, 2, 3)]
    assert chosen == [[], ["trial"], ["拘捕"]]


def test_colours_follow_the_reader_s_scheme(page, english):
    page.show(html.page(english))
    for scheme, paper in (("dark", "rgba(25, 28, 34, 1)"), ("light", "rgba(255, 255, 255, 1)")):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        page.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        assert page.style("article", "background-color") == [paper]


def test_markup_in_the_text_is_shown_not_run(page, hostile):
    attack = "\"'><img src=x onerror=console.error(1)>"
    page.show(html.page(hostile(attack)))
    page.all("mark")[0].click()
    assert page.texts("mark.ec-lit") == [attack]
    assert page.all("img") == []
