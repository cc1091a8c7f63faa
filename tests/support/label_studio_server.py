"""A real Label Studio on loopback that tells nobody of its use, and people who annotate in it."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2

_QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}


@contextmanager
def label_studio(program, folder):
    """Start `program` with its data in `folder`, and yield its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    # These settings are read under a prefix first, so the prefix overrides the caller's own.
    quiet = {f"LABEL_STUDIO_{name}": value for name, value in _QUIET.items()}
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1"]
    command += ["--port", str(port), "--data-dir", str(folder)]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(command, env=os.environ | quiet, stdout=log, stderr=log)
    try:
        while not _is_up(url):
            assert server.poll() is None, (folder / "server.log").read_text()
            time.sleep(0.5)
        yield url
    finally:
        server.terminate()
        server.wait()


def _is_up(url):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"{url}/health", trust_env=False, timeout=60).status_code < 400
    return False


class Annotator:
    """Signs up, and then makes the calls that Label Studio's own page makes."""

    def __init__(self, url, email):
        self.email = email
        self.http = httpx2.Client(base_url=url, trust_env=False, timeout=120)
        self.http.get("/user/signup/")
        form = {"email": email, "password": "only-for-this-test"}
        self.http.post(
            "/user/signup/", data=form | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        )
        self.http.headers["X-CSRFToken"] = self.http.cookies["csrftoken"]

    def personal_access_token(self):
        return self.http.post("/api/token/").raise_for_status().json()["token"]

    def next_task(self, project):
        """What the button "Label All Tasks" gives, or None."""
        reply = self.http.post(f"/api/dm/actions?id=next_task&project={project}", json={})
        return None if reply.status_code == 404 else reply.raise_for_status().json()

    def submit(self, task, label):
        return self._annotate(task, {"result": result(label)})

    def skip(self, task):
        return self._annotate(task, {"result": [], "was_cancelled": True})

    def edit(self, annotation, label):
        path = f"/api/annotations/{annotation['id']}/"
        self.http.patch(path, json={"result": result(label)}).raise_for_status()

    def delete(self, annotation):
        self.http.delete(f"/api/annotations/{annotation['id']}/").raise_for_status()

    def _annotate(self, task, body):
        path = f"/api/tasks/{task['id']}/annotations/"
        return self.http.post(path, json=body).raise_for_status().json()


def result(label):
    value = {"choices": [label]}
    return [{"from_name": "label", "to_name": "text", "type": "choices", "value": value}]
