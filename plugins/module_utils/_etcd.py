"""etcd, through the JSON gateway of its members."""

from __future__ import annotations

import json
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from urllib.parse import urlsplit

from ._errors import NotYetError
from ._files import read
from ._https import expect_ok, request, trusting
from ._paths import PKI
from ._task import Json

LOCAL = "https://127.0.0.1:2379"
TIMEOUT = 3


def expect_healthy() -> None:
    """Passes only on a voting member that has a quorum."""
    expect_ok("http://127.0.0.1:2381/health", None, TIMEOUT)


class Etcd:
    def __init__(self) -> None:
        self._tls = trusting(read(PKI / "etcd/ca.crt"))
        self._tls.load_cert_chain(PKI / "etcd/healthcheck-client.crt", PKI / "etcd/healthcheck-client.key")

    def members(self) -> list[Json]:
        listed = self._call(LOCAL, "cluster/member/list")
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda member: self._describe(member, listed["header"]), listed["members"]))

    def is_learner(self) -> bool:
        return bool(self._call(LOCAL, "maintenance/status").get("isLearner"))

    def remove(self, member_id: str) -> None:
        self._call(LOCAL, "cluster/member/remove", ID=member_id)

    def _describe(self, member: Json, header: Json) -> Json:
        # The gateway leaves out false and empty fields, such as the name of a member that never started.
        return {
            "id": member["ID"],
            "name": member.get("name", ""),
            "address": urlsplit(member["peerURLs"][0]).hostname,
            "learner": member.get("isLearner", False),
            "alive": any(self._answers(url, header["cluster_id"]) for url in member.get("clientURLs", ())),
        }

    def _answers(self, url: str, cluster_id: str) -> bool:
        try:
            return bool(self._call(url, "maintenance/status")["header"]["cluster_id"] == cluster_id)
        except NotYetError:
            return False

    def _call(self, url: str, path: str, **body: object) -> Json:
        response = request(f"{url}/v3/{path}", self._tls, TIMEOUT, method="POST", body=json.dumps(body).encode())
        if response.status != HTTPStatus.OK:
            raise NotYetError(f"etcd refused {path}: {response.body.decode(errors='replace')[:200]}")
        answer: Json = json.loads(response.body)
        return answer
