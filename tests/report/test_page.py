"""report.html in headless Chromium."""

import os
import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from parity.harness.result import Example, Problem
from parity.report import write_reports

pytestmark = pytest.mark.browser

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SCRIPT = "<script>document.title='ran'</script>"
UNFOLD = "document.querySelectorAll('details').forEach(part => part.open = true)"


@pytest.fixture(scope="module")
def tab():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        # Without the page's own policy, so that only escaping keeps a message from running.
        yield browser.new_page(bypass_csp=True, offline=True)
        browser.close()


@pytest.fixture(scope="module")
def everything(result, audited, tmp_path_factory):
    """A report with each kind of picture, an example and a problem."""
    example = Example(SCRIPT, SCRIPT * 20, result.first_difference.findings, minimal=True)
    checks = [replace(c, example=example) if c.name == "sizes" else c for c in result.checks]
    out = tmp_path_factory.mktemp("everything")
    problems = (Problem("R stopped.", SCRIPT),)
    write_reports(replace(result, checks=(*checks, *audited.checks), problems=problems), out)
    return (out / "report.html").as_uri()


def test_the_first_screen_answers_a_reviewer(tab, reports):
    tab.set_viewport_size(LAPTOP)
    tab.goto((reports / "report.html").as_uri())
    box = tab.locator("header").bounding_box()
    assert box["y"] + box["height"] < LAPTOP["height"]
    assert tab.inner_text("h1") == "Different"
    questions, answers = (tab.locator(f"#answers {tag}").all_inner_texts() for tag in ("dt", "dd"))
    answer = dict(zip(questions, answers, strict=True))
    assert answer["Compared"] == "13 values: 4 identical, 9 different."
    assert re.search("forgotten.*1 waived.*tree", answer["Not compared"], re.DOTALL)
    assert "sizes (R line 4, Python line 11)" in answer["First difference"]
    assert "Why: one-based" in answer["First difference"]
    assert "2 of 60 in predicted" in answer["Predictions"]
    assert re.search(r"\dx (faster|slower)", answer["Speed"])


def test_a_check_unfolds_to_both_statements_and_its_cells(tab, reports):
    tab.set_viewport_size(LAPTOP)
    tab.goto((reports / "report.html").as_uri())
    card = tab.locator(".check", has=tab.locator("summary > code", has_text="weights"))
    r, python = card.locator("pre").all()
    assert not r.is_visible()
    card.locator("summary").click()
    assert r.inner_text().startswith("colnames(weights) <-")
    assert python.inner_text() == "weights[30:, 10:] /= 2"
    assert r.bounding_box()["y"] == python.bounding_box()["y"]
    for words in ("row 31, column 11 ('canary11')", "Worst gap", "Only R has: column names"):
        assert words in card.inner_text()
    assert card.locator(".map").is_visible()


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_page_fits_asks_for_nothing_and_runs_nothing(tab, everything, size):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.set_viewport_size(size)
    tab.goto(everything)
    tab.evaluate(UNFOLD)
    assert tab.evaluate("document.documentElement.scrollWidth") <= size["width"]
    assert [url for url in requests if not url.startswith("data:")] == [everything]
    assert tab.title().startswith("different")
    assert tab.locator("script, [onerror]").count() == 0
    for place in ("#answers", "[data-kind=rows]", ".check"):
        assert SCRIPT in tab.locator(place).first.inner_text()
    widths = tab.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= 16
    assert all(widths)
    links = "[...document.links].filter(link => !document.querySelector(link.hash)).length"
    assert tab.evaluate(links) == 0


def test_paper_shows_what_was_folded_and_a_place_to_sign(tab, everything):
    tab.set_viewport_size({"width": 680, "height": 1000})
    tab.goto(everything)
    folded = tab.locator("#attention .check:not([open]) pre").first
    assert not folded.evaluate("part => part.checkVisibility()")
    tab.emulate_media(media="print")
    try:
        assert folded.evaluate("part => part.checkVisibility()")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 680
        assert "Signature" in tab.inner_text("#sign")
    finally:
        tab.emulate_media(media="screen")
