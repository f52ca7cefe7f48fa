"""Remake docs/images/page.png from the bundled English model's output on the English example.

Needs the `dev` extra, and Chromium with its driver on PATH (Debian: chromium, chromium-driver).
"""

import io
import os
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.by import By

import eventcoref
from eventcoref import formats
from eventcoref.display import html

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = ROOT / "corpora" / "examples" / "en.xml"
PICTURE = ROOT / "docs" / "images" / "page.png"
VIEW = {"width": 1200, "height": 760, "deviceScaleFactor": 1.5, "mobile": False}
MOST_BYTES = 250_000

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --hide-scrollbars"
)


def open_browser() -> webdriver.Chrome | None:
    """Start a headless Chromium that stays off the network; None where there is none to start."""
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    driver = shutil.which("chromedriver")
    if not (browser and driver):
        return None
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in FLAGS.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium won't start as root with its sandbox
    opened = webdriver.Chrome(options, webdriver.ChromeService(driver))
    opened.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", VIEW)
    return opened


def main() -> None:
    document = eventcoref.load("en")(next(formats.read(EXAMPLE)), explain=True)
    anaphors = max(document.events, key=lambda event: len(event.mentions)).mentions[1:]
    if not anaphors:
        sys.exit(f"{EXAMPLE}: the model links no mentions, so there is no chain to light")
    chosen = document.event_mentions.index(max(anaphors, key=lambda mention: len(mention.arguments)))

    browser = open_browser()
    if browser is None:
        sys.exit("needs chromium and chromedriver on PATH")
    with browser, tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.html"
        page.write_text(html.page(document), encoding="utf-8")
        browser.get(page.as_uri())
        browser.find_element(By.CSS_SELECTOR, f'.ec-badge[data-go="{chosen}"]').click()
        browser.execute_script("scrollTo(0, 0)")
        screenshot = Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")

    picture = io.BytesIO()
    screenshot.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(picture, "PNG", optimize=True)
    if picture.tell() > MOST_BYTES:
        sys.exit(f"the picture would take {picture.tell():,} bytes, over the limit of {MOST_BYTES:,}")
    PICTURE.parent.mkdir(exist_ok=True)
    PICTURE.write_bytes(picture.getvalue())
    print(f"{PICTURE}: {picture.tell():,} bytes")


if __name__ == "__main__":
    main()
