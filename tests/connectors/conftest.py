import os

import pytest
from support.local_server import allow_only
from support.services import ModelServer, StudioServer


@pytest.fixture(autouse=True)
def reachable(monkeypatch):
    """The ports of the test's own servers. Nothing else can be reached, and no real key is seen."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "LABEL_STUDIO_")):
            monkeypatch.delenv(name)
    ports = set()
    allow_only(monkeypatch, ports)
    return ports


@pytest.fixture
def serve(reachable):
    servers = []

    def start(kind):
        servers.append(kind())
        reachable.add(servers[-1].port)
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def llm(serve, monkeypatch):
    monkeypatch.setattr("votewise.platforms.language_model.pacing._FIRST_PAUSE", 0.001)
    return serve(ModelServer)


@pytest.fixture
def studio(serve, monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", StudioServer.TOKEN)
    return serve(StudioServer)
