"""The pages in Chromium."""

import shutil
import socket
from contextlib import ExitStack, contextmanager
from threading import Thread

import httpx2
import pandas as pd
import pytest
import uvicorn
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from support.serving import SECRET, Site, app_for, eventually, stored

from votewise import Campaign

HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>=1+1 &amp;'
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium():
    executable = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not executable:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])


@pytest.fixture
def visit(chromium):
    """Opens an address as a new person. A script's error or a blocked resource fails the test."""
    faults = []
    with ExitStack() as stack:

        def opened(url, **device):
            page = stack.enter_context(chromium.new_context(**device)).new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda note: "Policy" in note.text and faults.append(note.text))
            page.goto(url)
            return page

        yield opened
    assert not faults


@contextmanager
def listening(path, port=0, **terms):
    app = app_for(path, **terms)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", port)) as listener:
        port = listener.getsockname()[1]
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
                site = Site(client, f"/vote/{app.state.service.terms.key}")
                site.port, site.page = port, f"http://127.0.0.1:{port}{site.link}"
                site.dashboard = f"http://127.0.0.1:{port}/dashboard#{SECRET}"
                yield site
        finally:
            server.should_exit = True
            thread.join()


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_two_people_vote_one_undoes_one_leaves_and_the_dashboard_follows(tmp_path, visit):
    path = stored(tmp_path, n=4, instructions="Is it a text?")
    with listening(path) as site:
        board = visit(site.dashboard)
        expect(board.locator("#votes")).to_have_text("0")
        assert SECRET not in board.url

        ann = visit(site.page)
        expect(ann.get_by_label("Your name")).to_be_focused()
        ann.keyboard.type("ann\n")
        expect(ann.locator("#count")).to_have_text("0 votes")
        expect(ann.get_by_text("Is it a text?")).to_be_visible()
        first = ann.locator("#card").inner_text()
        for key, count in (("2", "1 vote"), ("u", "0 votes"), ("1", "1 vote")):
            assert count == "0 votes" or ann.locator("#card").inner_text() == first
            ann.keyboard.press(key)
            expect(ann.locator("#count")).to_have_text(count)

        bob = visit(f"{site.page}?worker=bob", **PHONE)
        bob.get_by_role("button", name="yes").tap()
        expect(bob.locator("#count")).to_have_text("1 vote")
        left = bob.locator("#card").inner_text()
        expect(board.locator("#votes")).to_have_text("2")
        expect(board.locator("#figures")).to_contain_text("2 requests open")
        bob.goto("about:blank")
        expect(board.locator("#figures")).to_contain_text("1 request open")

        ann.keyboard.press("?")
        expect(ann.locator("#card")).to_have_text(left)
        ann.reload()
        expect(ann.locator("#card")).to_have_text(left)
        ann.get_by_role("button", name="yes").dblclick(delay=100)
        expect(ann.get_by_role("heading", name="Thank you!")).to_be_visible()
        expect(board.locator("#spent")).to_have_text("4")

        row = board.get_by_role("row").filter(has_text="bob")
        row.get_by_role("button", name="Exclude").click()
        expect(row).to_contain_text("excluded")
    with Campaign.open(path) as campaign:
        votes = campaign.votes().set_index("item")
    assert votes.loc[first.replace("text ", "i"), "label"] == "no"
    assert sorted(zip(votes.worker, votes.label, votes.excluded, strict=True)) == [
        ("ann", "can't tell", False),
        ("ann", "no", False),
        ("ann", "yes", False),
        ("bob", "yes", True),
    ]


def test_hostile_text_stays_text_on_a_phone_through_override_audit_and_download(tmp_path, visit):
    bad = f"{HOSTILE}{'w' * 80}"
    items = {"item": [f"{k}{bad}" for k in range(2)], "text": [bad] * 2, bad: [bad] * 2}
    path = stored(tmp_path, items=items, classes=["no", HOSTILE], instructions=bad)
    with listening(path, show=["text", bad], quota=1, completion_code=bad) as site:
        page = visit(site.page, **PHONE)
        page.get_by_label("Your name").fill(bad)
        page.get_by_role("button", name="Start").tap()
        expect(page.locator("#card p, #card dt, #card dd")).to_have_text([bad] * 3)
        assert fits_the_screen(page)
        page.get_by_role("button", name=HOSTILE).tap()
        expect(page.locator("#code")).to_have_text(bad)

        board = visit(site.dashboard.partition("#")[0], **PHONE)
        board.get_by_label("Secret").fill(SECRET)
        board.get_by_role("button", name="Open").tap()
        expect(board.locator(".doubt .card p")).to_have_text(bad)
        expect(board.locator("#workers bdi")).to_have_text(bad)
        for shown in (page, board):
            assert shown.locator("main img, main script").count() == 0
            assert shown.title() != "1" and fits_the_screen(shown)

        board.locator(".doubt").get_by_role("button", name="no", exact=True).tap()
        expect(board.locator(".doubt")).to_have_count(0)
        board.get_by_role("button", name="Draw a sample").tap()
        for done in range(2):
            expect(board.locator("#audit")).to_contain_text(f"{done} of 2 labelled")
            board.locator("#audit").get_by_role("button", name="no", exact=True).click()
        expect(board.locator("#audit")).to_contain_text("95% interval")
        with board.expect_download() as download:
            board.get_by_role("button", name="Decisions").click()
        decisions = pd.read_csv(download.value.path())
        assert decisions.query("source == 'known'")["label"].tolist() == ["no"]


def test_each_of_forty_classes_has_a_key(tmp_path, visit):
    path = stored(tmp_path, n=1, classes=[f"class {k}" for k in range(1, 41)])
    with listening(path) as site:
        page = visit(f"{site.page}?worker=ann")
        expect(page.locator("#card")).to_be_visible()
        page.keyboard.type("37")
        expect(page.locator("#count")).to_have_text("1 vote")
        assert "i0,ann,class 37" in site.owner("downloads/votes.csv").text


def test_a_participant_votes_on_images_through_a_restart_and_is_sent_back(tmp_path, visit):
    Image.new("RGB", (30, 20)).save(tmp_path / "cat.png")
    (tmp_path / "items.csv").write_text("item,image\na,cat.png\nb,cat.png\nc,cat.png\n")
    path = stored(tmp_path, items=tmp_path / "items.csv", classes=list("012"))
    with listening(path, quota=2, id_param="PID") as site:
        page = visit(f"{site.page}?PID={{{{%PID%}}}}")
        expect(page.get_by_role("alert")).to_contain_text("no participant id")
        page.goto(f"{site.page}?STUDY=1&PID=p-17")
        expect(page.locator("#card img")).to_have_js_property("naturalWidth", 30)
    page.keyboard.press("0")
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    back = f"http://127.0.0.1:{site.port}/dashboard"
    with listening(path, site.port, redirect=back) as site:
        expect(page.locator("#count")).to_have_text("1 of 2")
        page.keyboard.press("2")
        expect(page).to_have_url(back)
        assert eventually(lambda: site.owner("workers"))[0]["worker"] == "p-17"
    with Campaign.open(path) as campaign:
        assert sorted(campaign.votes()["label"]) == ["0", "2"]
