"""Single calls to an OpenAI-compatible endpoint, through the official client."""

import json
import math
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from votewise.core.errors import require
from votewise.platforms.language_model.tariff import Usage
from votewise.platforms.services import http

USUAL_KEY = "OPENAI_API_KEY"
# The client would add others from the environment, which are meant for OpenAI's own servers.
_HEADERS = {"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"}
_CONNECT_SECONDS = 10
_BAD_REQUEST = (400, 413, 422)
_TRY_AGAIN = (408, 409, 425)


@dataclass(frozen=True)
class Reply:
    """What came of one call. `text` is the answer, or else what went wrong.

    `limited` and `failed` calls are worth making again, after `wait` seconds if the server says
    so. So are `lost` ones, which the server may have billed, and `adapted` ones, which had an
    option that it does not take. `refused` is about this item, and `fatal` about all of them.
    """

    outcome: Literal["answered", "limited", "failed", "lost", "adapted", "refused", "fatal"]
    text: str = ""
    usage: Usage | None = None
    wait: float | None = None


class Chat:
    """Threads may share one. It never retries: each try must be counted against the cap."""

    def __init__(
        self, url: str, model: str, key_env: str | None, timeout: float, options: dict[str, Any]
    ) -> None:
        self.url = http.checked_url(url, "http://localhost:8080/v1")
        self.url = self.url.removesuffix("/chat/completions")
        self._model, self._options = model, options
        self._has_answered = False
        if key_env is None and os.environ.get(USUAL_KEY, "").strip() and http.is_private(self.url):
            key_env = USUAL_KEY
        self._key = http.secret(key_env, "the server's key") if key_env else None
        self._openai = require("openai", "llm")
        self._client = self._openai.OpenAI(
            base_url=self.url,
            api_key="replaced-in-each-request",
            max_retries=0,
            timeout=self._openai.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            http_client=http.client("llm", event_hooks={"request": [self._set_headers]}),
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, messages: list[dict[str, str]]) -> Reply:
        options, httpx = self._options, require("httpx2", "llm")
        body = {"model": self._model, "messages": messages, **options}
        try:
            # Untyped: compatible servers differ too much for the client's own reading of a reply.
            response = self._client.post("/chat/completions", cast_to=httpx.Response, body=body)
        except self._openai.APIStatusError as error:
            return self._refusal(error.response, options)
        except self._openai.APIConnectionError as error:
            cause = error.__cause__
            unsent = isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout)
            return Reply("failed" if unsent else "lost", self.quoted(cause or error))
        reply = self._answer(response.text)
        self._has_answered |= reply.outcome == "answered"
        return reply

    def quoted(self, text: object) -> str:
        return http.quoted(text, self._key)

    def _set_headers(self, request: Any) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _answer(self, body: str) -> Reply:
        usage = None
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            completion = json.loads(body)
            usage = _usage(completion.get("usage"))
            content = completion["choices"][0]["message"].get("content") or ""
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            return Reply("answered", str(content), usage)
        return Reply("lost", f"the reply is not a chat completion: {self.quoted(body)}", usage)

    def _refusal(self, response: Any, sent: dict[str, Any]) -> Reply:
        status, body = response.status_code, response.text
        said = f"{status} {self.quoted(body)}".strip()
        if status == 429 and "insufficient_quota" not in body:
            return Reply("limited", said, wait=_retry_after(response.headers))
        if status in _BAD_REQUEST:
            return Reply("adapted" if self._adapt(body, sent) else "refused", said)
        if status >= 500 or status in _TRY_AGAIN:
            return Reply("failed", said, wait=_retry_after(response.headers))
        return Reply("fatal", f"{self.url} answered {said}\n{self._remedy(status)}")

    def _adapt(self, complaint: str, sent: dict[str, Any]) -> bool:
        """Do without an option that the server turns down, and say whether there was one."""
        if self._has_answered and sent is self._options:
            return False
        options = dict(sent)
        if "max_completion_tokens" in complaint and "max_tokens" in sent:
            options["max_completion_tokens"] = options.pop("max_tokens")
        else:
            optional = [name for name in sent if not name.startswith("max_")]
            for name in [name for name in optional if name in complaint] or ["response_format"]:
                options.pop(name, None)
        if sent is self._options and options != sent:
            self._options = options
        return options != sent

    def _remedy(self, status: int) -> str:
        if status in (401, 403) and not self._key:
            return (
                f"No key was sent. Set {USUAL_KEY}; to send a key unencrypted to another machine, "
                "name its variable with --key-env."
            )
        if status in (401, 403):
            return "Check the key, and that it may use this model."
        if status in (402, 429):
            return "The account has no credit left."
        if status < 400:
            return "Redirects are not followed. Give the URL of the endpoint itself."
        return "Check the model's name, and the URL, which for most servers ends in /v1."


def _usage(reported: Any) -> Usage | None:
    """None if the server reports nothing believable."""
    if not isinstance(reported, dict):
        return None
    read, written, total = (reported.get(f"{n}_tokens") for n in ("prompt", "completion", "total"))
    if not (isinstance(read, int) and isinstance(written, int) and read > 0 and written >= 0):
        return None
    # Some servers count a model's thinking only in the total.
    return Usage(read, max(written, total - read) if isinstance(total, int) else written)


def _retry_after(headers: Any) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0)
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None
