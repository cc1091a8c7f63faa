"""A served campaign: in this process for most tests, or as the real command."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2
from fastapi.testclient import TestClient

from votewise import Campaign
from votewise.web.app import create_app
from votewise.web.service import Service

SECRET = "the-owner-s-secret"


class NearAnalyst:
    """Does the analyst's jobs on a second campaign object, and saves starting a process."""

    def __init__(self, path):
        self.campaign = Campaign.open(path)

    def run(self, job, *args, **kwargs):
        return job(self.campaign, *args, **kwargs)

    def close(self):
        pass


def stored(folder, n=6, budget=None, items=None, **settings):
    """The path of a new campaign, whose item `i3` has the text `text 3`."""
    if items is None:
        items = {"item": [f"i{k}" for k in range(n)], "text": [f"text {k}" for k in range(n)]}
    settings = {"classes": ["no", "yes"], "strategy": "one-each", "features": "tfidf"} | settings
    path = folder / "campaign.db"
    Campaign(items, budget=100 if budget is None else budget, store=path, **settings).close()
    return path


def app_for(path, host="127.0.0.1", public_url="", **terms):
    service = Service(Campaign.open(path), NearAnalyst(path), **terms)
    return create_app(service, SECRET, host, public_url)


class Site:
    """`client` has no credentials; `owner` adds the secret."""

    def __init__(self, client, link, secret=SECRET):
        self.client, self.link, self.secret = client, link, secret

    def owner(self, path, body=None, status=None):
        reply = self.client.request(
            "GET" if body is None else "POST",
            f"/api/{path}",
            json=body,
            headers={"Authorization": f"Bearer {self.secret}"},
        )
        assert reply.status_code in ([status] if status else [200, 204]), reply.text
        is_json = reply.content and reply.headers["content-type"] == "application/json"
        return reply.json() if is_json else reply

    def voter(self, name, browser="a"):
        return Voter(self, name, browser)


class Voter:
    """Does what the voting page does. `screen` is the last one that it got."""

    def __init__(self, site, name, browser):
        self.site, self.name, self.screen = site, name, None
        self.headers = {"Authorization": f"Bearer {browser * 20}"}

    def post(self, action, **details):
        url, body = f"{self.site.link}/{action}", {"worker": self.name, **details}
        return self.site.client.post(url, json=body, headers=self.headers)

    def act(self, action, **details):
        reply = self.post(action, **details)
        assert reply.status_code == 200, reply.text
        self.screen = reply.json()
        while self.screen and self.screen["state"] == "wait":
            time.sleep(0.02)
            self.screen = self.post("next").json()
        return self.screen

    def next(self):
        return self.act("next")

    def vote(self, answer=1):
        return self.act("vote", ticket=self.screen["ticket"], answer=answer)

    def undo(self):
        return self.act("undo", ticket=self.screen["undo"])

    @property
    def text(self):
        return self.screen["card"]["text"]

    def finish(self, answer=lambda text: 1):
        """Vote until told to stop, and return the texts that were shown."""
        texts = []
        self.next()
        while self.screen["state"] == "vote":
            texts.append(self.text)
            self.vote(answer(self.text))
        return texts


@contextmanager
def served(path, **options):
    app = app_for(path, **options)
    with TestClient(app, base_url="http://127.0.0.1:8000") as client:
        site = Site(client, f"/vote/{app.state.service.terms.key}")
        site.service = app.state.service
        yield site


@contextmanager
def command(path, *options, port=0):
    """`votewise serve` in a process of its own, which is `site.process`."""
    line = [sys.executable, "-m", "votewise", "serve", path, "--port", port, *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(list(map(str, line)), **pipes) as process:
        try:
            printed = "".join(process.stdout.readline() for _ in range(4))
            assert printed, process.stderr.read()
            url, link = re.search(r"Voting link: (\S+)(/vote/\w+)", printed).groups()
            with httpx2.Client(base_url=url, trust_env=False, timeout=60) as client:
                site = Site(client, link, re.search(r"Secret: +(\S+)", printed)[1])
                site.process, site.url = process, url
                yield site
        finally:
            process.kill()


def eventually(condition):
    for _ in range(3000):
        if result := condition():
            return result
        time.sleep(0.02)
    raise AssertionError("It did not happen within a minute.")
