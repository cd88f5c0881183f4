#!/usr/bin/env python3
"""Drive a review's page in a real browser. Needs Chromium on the path, and `pip install playwright`."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

MONOKU = sys.argv[1] if len(sys.argv) > 1 else "target/release/monoku"
MARKUP = "</script><img src=x onerror=alert(1)><b>GAMES_AS_JSON&amp;"
RENJU = f"(;GM[4]PB[{MARKUP}];B[eh];W[dh];B[fh];W[bn];B[gh];W[bm];B[hg];W[bl];B[oa]C[{MARKUP}];W[bk])"
WINNING = "(;GM[4]AB[eh][fh][gh][hg][hf][kk][lk][mj][mi]AW[dh][bn][bm][bl]PL[B];B[oa];W[bk])"
OTHELLO = (Path(__file__).parent / "data/club-games.pgn").read_text()


def monoku(*args, text):
    return subprocess.run([MONOKU, *args], input=text, capture_output=True, text=True, check=True).stdout


def check_index(page):
    assert page.locator("#games tr").count() == 100
    assert MARKUP in page.inner_text("#games tr:first-child") and page.locator("img, b").count() == 0
    page.fill("#filter", "onerror")
    assert page.locator("#games tr:visible").count() == 1
    page.fill("#filter", "")


def check_markup(page):
    page.focus("#games a")
    page.keyboard.press("Enter")
    page.click("#moves tr:nth-child(9)")
    assert page.inner_text("#comment") == MARKUP and page.locator("img, b").count() == 0
    page.keyboard.press("Escape")


def check_proof(page):
    page.click("#games tr:nth-child(2)")
    page.wait_for_function("document.getElementById('remark').textContent.includes('missed win')")
    assert page.locator("#board .foul").count() > 0 and page.locator("#board .choice").count() >= 2
    stones = page.locator("#board .piece").count()
    for key in ["b", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    assert page.inner_text("#remark").startswith("Proof") and page.locator("#board .piece").count() == stones + 3
    page.keyboard.press("Escape")
    assert page.locator("#board .piece").count() == stones
    page.go_back()


def check_othello(page, last_position):
    page.click("#games tr:nth-child(3)")
    page.click("#graph", position={"x": 2, "y": 20})
    assert page.inner_text("#remark").startswith("Move 1:")
    page.click("#board .choice")
    assert page.locator("#board .piece").count() == 5
    page.keyboard.press("End")
    discs = [page.locator(f"#board .piece.{symbol}").count() for symbol in "XO"]
    assert discs == [last_position[:64].count(symbol) for symbol in "XO"]
    page.keyboard.press("m")


def main():
    games = RENJU + WINNING + monoku("convert", "--to=sgf", text=OTHELLO * 49)
    last_position = monoku("convert", "--to=obf", "--pick=1", text=OTHELLO)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "review.html")
        path.write_text(monoku("review", "--to=html", "--nodes=5000", "--exact=10", text=games))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        papers = set()
        for width, scheme in [(1200, "light"), (360, "dark")]:
            page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
            surprises = []
            for event in ["pageerror", "dialog", "request"]:
                page.on(event, lambda found, surprises=surprises: surprises.append(found))
            began = time.perf_counter()
            page.goto(path.as_uri())
            print(f"{width} px, {scheme}: 100 games open in {time.perf_counter() - began:.2f} s")
            check_index(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            check_markup(page)
            check_proof(page)
            check_othello(page, last_position)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert [surprise.url for surprise in surprises] == [path.as_uri()]
            papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert len(papers) == 2


if __name__ == "__main__":
    main()
