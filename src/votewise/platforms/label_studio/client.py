"""Calls to Label Studio's REST API."""

from contextlib import suppress
from typing import Any

from votewise.core.errors import require
from votewise.platforms.services import http

USUAL_KEY = "LABEL_STUDIO_API_KEY"
_EXTRA = "label-studio"
_TIMEOUT = 120


class NotFoundError(http.ServiceError):
    pass


class Client:
    """A personal access token is a refresh token: it is exchanged for one that lasts minutes."""

    def __init__(self, url: str, key_env: str | None) -> None:
        self.url = http.checked_url(url, "http://localhost:8080")
        self._key = http.secret(
            key_env or USUAL_KEY, "your access token, from Account & Settings in Label Studio,"
        )
        self._is_legacy = self._key.count(".") != 2
        self._access: str | None = None
        self._http = http.client(_EXTRA, base_url=self.url, timeout=_TIMEOUT)

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        """The reply's JSON."""

        def send() -> Any:
            headers = {"Authorization": self._authorization()}
            return self._send(method, path, json=body, params=query, headers=headers)

        response = send()
        if response.status_code == 401 and not self._is_legacy:
            self._access = None
            response = send()
        return self._json(response)

    def _authorization(self) -> str:
        if self._is_legacy:
            return f"Token {self._key}"
        if self._access is None:
            response = self._send("POST", "/api/token/refresh/", json={"refresh": self._key})
            self._access = self._json(response)["access"]
        return f"Bearer {self._access}"

    def _send(self, method: str, path: str, **parts: Any) -> Any:
        try:
            return self._http.request(method, path, **parts)
        except require("httpx2", _EXTRA).RequestError as error:
            raise http.ServiceDownError(
                f"Label Studio does not answer at {self.url}: {self._quoted(error)}"
            ) from None

    def _json(self, response: Any) -> Any:
        status = response.status_code
        complaint = ""
        with suppress(ValueError):
            content = response.json()
            if response.is_success:
                return content
            if isinstance(content, dict):
                complaint = content.get("validation_errors") or content.get("detail") or ""
        said = f"{self.url} answered {status} {self._quoted(complaint)}".rstrip(" .")
        if status in (401, 403):
            raise http.ServiceError(f"{said}. Make a new token under Account & Settings.")
        if status == 429 or status >= 500:
            raise http.ServiceDownError(f"{said}.")
        if not complaint:
            raise http.ServiceError(
                f"{said}, and not as Label Studio would. Give the URL of its first page, as your "
                "browser shows it; redirects are not followed."
            )
        raise (NotFoundError if status == 404 else http.ServiceError)(f"{said}.")

    def _quoted(self, text: object) -> str:
        return http.quoted(text, self._key, self._access)
