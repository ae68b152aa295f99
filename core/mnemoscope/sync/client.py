"""Calling a peer's server, with every failure put into words."""

import json
from contextlib import suppress
from ipaddress import ip_address
from typing import Any, Self
from urllib.parse import urlsplit

from mnemoscope.errors import UnavailableError
from mnemoscope.text import one_line

_MAX_ANSWER = 2**30
_PATIENCE = 120.0


class NoSuchRouteError(UnavailableError):
    """The server answers, but not on this route."""


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


class Client:
    def __init__(self, address: str, token: str) -> None:
        import httpx

        self.address = address
        parts = urlsplit(address)
        local = is_loopback(parts.hostname or "")
        self.in_the_clear = parts.scheme == "http" and not local
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=httpx.Timeout(_PATIENCE, connect=10),
            trust_env=not local,  # a proxy must not see what is meant for this machine
            verify=parts.scheme == "https",  # loading certificates costs more than a small sync
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._http.close()

    def call(self, route: str, body: bytes | None = None, media: str = "text/plain; charset=utf-8") -> bytes:
        """GET, or with a body, POST."""
        import httpx

        method, headers = ("GET", {}) if body is None else ("POST", {"Content-Type": media})
        answer = bytearray()
        try:
            with self._http.stream(method, self.address + route, content=body, headers=headers) as response:
                for chunk in response.iter_bytes():
                    answer += chunk
                    if len(answer) > _MAX_ANSWER:
                        raise UnavailableError(f"{self.address} sent more than 1 GB in one answer.")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL) as error:
            raise UnavailableError(f"Cannot reach {self.address}: {error}. Is its server running?") from error
        except httpx.HTTPError as error:
            raise UnavailableError(
                f"The connection to {self.address} broke off ({str(error) or type(error).__name__})."
                " What had arrived is kept: sync again for the rest."
            ) from error
        if not response.is_success:
            raise self._refusal(response.status_code, route, bytes(answer))
        return bytes(answer)

    def _refusal(self, status: int, route: str, answer: bytes) -> UnavailableError:
        if status in (404, 405, 501):
            return NoSuchRouteError(f"{self.address} has no route {route}, so it is no memory server.")
        if status == 401:
            return UnavailableError(f"{self.address} needs its token, and got none or a wrong one.")
        reason: Any = answer[:1000].decode(errors="replace")
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            reason = json.loads(reason)["error"]
        return UnavailableError(f"{self.address} answered {status}: {one_line(str(reason), 300)}")
