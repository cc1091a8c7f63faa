"""Who may do what, and what is never served."""

import pandas as pd
import pytest
from PIL import Image
from support.serving import SECRET, served, stored

from votewise.core.errors import InputError
from votewise.web import limits

OWNER = {"Authorization": f"Bearer {SECRET}"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with served(
        stored(tmp_path_factory.mktemp("safety")), public_url="https://vote.example"
    ) as site:
        yield site


def test_every_api_route_needs_the_secret(site):
    paths = site.client.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    routes += [("get", "/api/dashboard"), ("get", "/api/audit/next"), ("post", "/api/image")]
    voter = site.voter("ann")
    voter.next()
    link_key = {"Authorization": f"Bearer {site.service.terms.key}"}
    assert len(routes) > 15
    for method, path in routes:
        for headers in ({}, voter.headers, link_key, {"Authorization": "Bearer \xe9".encode()}):
            reply = site.client.request(
                method, path.format(table="votes"), headers=headers, json={}
            )
            assert reply.status_code == 401, path


def test_public_pages_hold_no_secret(site):
    for path in ("/", "/dashboard", "/openapi.json", "/static/dashboard.js", site.link):
        reply = site.client.get(path)
        assert reply.status_code == 200
        assert SECRET not in reply.text and site.service.terms.key not in reply.text
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        assert reply.headers["referrer-policy"] == "no-referrer"


def test_a_wrong_link_grants_nothing(site):
    page = site.client.get("/vote/guess", headers={"Accept": "text/html"})
    assert page.status_code == 404 and "not valid" in page.text
    assert site.client.get("/vote/guess/task").status_code == 404
    headers = site.voter("eve").headers
    assert (
        site.client.post("/vote/é/next", json={"worker": "e"}, headers=headers).status_code == 404
    )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "vote.example", "Origin": "https://vote.example"}, 200),
        ({"Origin": "https://vote.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "192.0.2.7:8000"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:8001"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_sites_and_host_names_are_refused(site, headers, status):
    reply = site.client.post("/api/release", json={"requests": []}, headers=OWNER | headers)
    assert reply.status_code == status


def test_a_panels_site_may_link_to_the_page_but_not_frame_it(site):
    def fetched(destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return site.client.get(site.link, headers=headers).status_code

    assert (fetched("document"), fetched("iframe")) == (200, 403)


def test_a_server_for_other_machines_answers_to_addresses_but_not_to_other_names(tmp_path):
    with served(stored(tmp_path), host="0.0.0.0") as site:
        assert site.client.get("/", headers={"Host": "192.0.2.7:8000"}).status_code == 200
        assert site.client.get("/", headers={"Host": "other.example"}).status_code == 403


def test_oversized_and_malformed_bodies_are_refused(site):
    assert site.voter("ann").post("next", filler="x" * limits.VOTER_BODY_BYTES).status_code == 413
    for name in ("", "  ", "a\nb", "x" * (limits.ID_LENGTH + 1), None):
        assert site.voter(name).post("next").status_code == 422
    headers = OWNER | {"Content-Type": "application/json"}
    bodies = {
        b" " * (limits.API_BODY_BYTES + 1): [413],
        b"[" * 100_000: [400, 422],
        b"\xff\xfe{": [400, 422],
        rb'{"votes": [{"item": "i0", "worker": "\ud800", "label": "no"}]}': [400, 422],
        rb'{"votes": [{"item": "\ud800", "worker": "w", "label": NaN}], "\ud800": 1}': [400, 422],
    }
    for body, statuses in bodies.items():
        assert site.client.post("/api/tell", content=body, headers=headers).status_code in statuses


def test_a_rate_limit_stops_one_voter_alone_and_passes(site, monkeypatch):
    now = [0]
    monkeypatch.setattr(site.client.app.state, "voter_rate", limits.Rate(2, lambda: now[0]))
    monkeypatch.setattr(site.client.app.state, "join_rate", limits.Rate(2, lambda: now[0]))
    cyd = site.voter("cyd")
    assert [cyd.post("next").status_code for _ in range(3)] == [200, 200, 429]
    assert [site.voter(name).post("next").status_code for name in "de"] == [200, 429]
    now[0] = limits.WINDOW_SECONDS
    assert cyd.post("next").status_code == 200


def test_only_the_campaigns_own_images_are_served(tmp_path):
    folder = tmp_path / "pool"
    (folder / "pics").mkdir(parents=True)
    for place in (folder / "pics" / "own.png", tmp_path / "outside.png"):
        Image.new("RGB", (4, 4)).save(place)
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "drawing.svg").write_text("<svg/>")
    own = ["pics/own.png", "pics\\own.png"]
    others = ["../outside.png", tmp_path / "outside.png", "link.png", "drawing.svg", "items.csv"]
    names = [*own, *map(str, others), "gone.png"]
    items = pd.DataFrame({"item": range(len(names)), "text": names, "image": names})
    items.to_csv(folder / "items.csv", index=False)

    with served(stored(tmp_path, items=folder / "items.csv")) as site:
        ann, bob, shown = site.voter("ann"), site.voter("ann", browser="b"), []
        ann.next()
        while ann.screen["state"] == "vote":
            ticket = ann.screen["ticket"]
            assert ann.screen["card"] == {"text": ann.text, "image": True, "fields": []}
            assert bob.post("image", ticket=ticket).status_code == 404
            assert ann.post("image", ticket=ticket + 1).status_code == 404
            if (reply := ann.post("image", ticket=ticket)).status_code == 200:
                assert reply.content == (folder / own[0]).read_bytes()
                assert not {"etag", "last-modified", "content-disposition"} & {*reply.headers}
                shown.append(ann.text)
            ann.vote()
        assert sorted(shown) == own
        assert site.client.get("/static/%2e%2e/app.py").status_code == 404


def test_a_row_is_shown_without_its_id_or_gold(tmp_path):
    items = {"item": ["a"], "age": [0.1 + 0.2], "town": [None], "n": [7], "gold": ["yes"]}
    path = stored(tmp_path, items=items)
    with served(path) as site:
        fields = site.voter("ann").next()["card"]["fields"]
        assert fields == [["age", "0.3"], ["town", ""], ["n", "7"]]
    with served(path, show=["n"]) as site:
        assert site.voter("ann").next()["card"]["fields"] == [["n", "7"]]


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"redirect": "javascript:alert(1)"}, "must start with https"),
        ({"show": ["item"]}, "no column named 'item'"),
        ({"source": "nobody"}, "no source of people named"),
    ],
)
def test_bad_terms_are_refused(tmp_path, terms, message):
    with pytest.raises(InputError, match=message), served(stored(tmp_path), **terms):
        pass
