"""Take the documentation's screenshots, of a simulated crowd voting on made-up reviews.

python benchmarks/serve_screenshots.py docs/images
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from serve_reviews import CLASSES, INSTRUCTIONS, reviews

from votewise import Campaign

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.serving import command

_ITEMS, _BUDGET, _ROUNDS = 800, 1000, 70
_SKILLS = {
    "ada": 0.94,
    "bram": 0.9,
    "chen": 0.92,
    "dara": 0.82,
    "eli": 0.87,
    "fay": 0.9,
    "guest-7": 0,
}


def crowd_votes(site, truth: dict[str, int]) -> None:
    rng = np.random.default_rng(0)
    voters = [site.voter(name) for name in _SKILLS]
    for _ in range(_ROUNDS):
        for voter in voters:
            if voter.next()["state"] == "vote":
                careful = rng.random() < _SKILLS[voter.name]
                voter.vote(int(truth[voter.text] if careful else rng.integers(3)))
        time.sleep(0.2)


def save(page, path: Path, **options) -> None:
    page.wait_for_timeout(400)
    page.screenshot(path=path, **options)
    Image.open(path).convert("RGB").quantize(128, dither=Image.Dither.NONE).save(
        path, optimize=True
    )


def photograph(site, out: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 960})
        page.goto(f"{site.url}/dashboard#{site.secret}")
        page.wait_for_selector(".doubt")
        save(page, out / "dashboard.png")

        desktop = {"viewport": {"width": 900, "height": 540}}
        phone = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
        for name, worker, device in (("voting", "gus", desktop), ("voting-phone", "hana", phone)):
            page = browser.new_page(**device)
            page.goto(f"{site.url}{site.link}?worker={worker}")
            for done in range(12):
                page.get_by_text(f"{done} of 100").wait_for()
                page.keyboard.press("?")
            save(page, out / f"{name}.png")


def main(out: Path) -> None:
    items, gold = reviews(_ITEMS, odd=0.1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "reviews.db"
        Campaign(items, CLASSES, _BUDGET, instructions=INSTRUCTIONS, features="tfidf", store=path)
        with command(path, "--quota", 100) as site:
            crowd_votes(site, dict(zip(items["text"], gold, strict=True)))
            photograph(site, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
