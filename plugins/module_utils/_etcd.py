"""etcd, through the JSON gateway of its members."""

from __future__ import annotations

import base64
import hashlib
import http.client
import json
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import IO
from urllib.parse import urlsplit

from ._errors import ClusterError, NotYetError
from ._files import read
from ._https import expect_ok, host_port, request, trusting
from ._paths import PKI
from ._task import Json

LOCAL_ADDRESS = ("127.0.0.1", 2379)
LOCAL = f"https://{host_port(*LOCAL_ADDRESS)}"
TIMEOUT = 3


def expect_healthy() -> None:
    """Passes only on a voting member that has a quorum. A learner passes /health too."""
    expect_ok("http://127.0.0.1:2381/health", None, TIMEOUT)
    if Etcd().is_learner():
        raise NotYetError("it is still a learner")


def has_quorum_without(members: list[Json], ids: Collection[str], *, removed: bool) -> bool:
    """Whether most voters still answer once these members are stopped, or removed."""
    voters = [member for member in members if not (member["learner"] or (removed and member["id"] in ids))]
    return 2 * sum(member["alive"] and member["id"] not in ids for member in voters) > len(voters)


def expect_spare(members: list[Json], name: str) -> None:
    """With one or two members no restart keeps a quorum, so those may restart while all are up."""
    own = [member["id"] for member in members if member["name"] == name]
    down = [member["name"] or member["address"] for member in members if not member["alive"]]
    if down and not has_quorum_without(members, own, removed=False):
        raise NotYetError(f"etcd's quorum needs {name} while {', '.join(down)} is down. Bring that back, or remove it.")


class Etcd:
    def __init__(self) -> None:
        self.tls = trusting(read(PKI / "etcd/ca.crt"))
        self.tls.load_cert_chain(PKI / "etcd/healthcheck-client.crt", PKI / "etcd/healthcheck-client.key")

    def members(self) -> list[Json]:
        listed = self._call(LOCAL, "cluster/member/list")
        with ThreadPoolExecutor() as pool:
            return list(pool.map(lambda member: self._describe(member, listed["header"]), listed["members"]))

    def is_learner(self) -> bool:
        return bool(self._call(LOCAL, "maintenance/status").get("isLearner"))

    def alarms(self) -> list[str]:
        return [each["alarm"] for each in self._call(LOCAL, "maintenance/alarm", action="GET").get("alarms", ())]

    def save_snapshot(self, stream: IO[bytes]) -> None:
        """etcd ends the snapshot with its SHA-256, which is checked on the way."""
        digest, tail = hashlib.sha256(), b""
        connection = http.client.HTTPSConnection(*LOCAL_ADDRESS, timeout=60, context=self.tls)
        try:
            connection.request("POST", "/v3/maintenance/snapshot", b"{}")
            for line in connection.getresponse():
                chunk = base64.b64decode(json.loads(line)["result"].get("blob", ""))
                stream.write(chunk)
                tail += chunk
                digest.update(tail[: -digest.digest_size])
                tail = tail[-digest.digest_size :]
        except (OSError, ValueError, KeyError, http.client.HTTPException) as error:
            raise ClusterError(f"etcd broke off its snapshot: {error!r}") from error
        finally:
            connection.close()
        if tail != digest.digest():
            raise ClusterError("etcd's snapshot does not match its checksum.")

    def step_down(self, members: list[Json], leaving: Json) -> None:
        """Spares the cluster an election, if the member that is about to go is its leader."""
        successors = [each for each in members if each["alive"] and not each["learner"] and each != leaving]
        if leaving["leader"] and successors:
            url = f"https://{host_port(leaving['address'], LOCAL_ADDRESS[1])}"
            self._call(url, "maintenance/transfer-leadership", targetID=successors[0]["id"])

    def remove(self, member_id: str) -> None:
        self._call(LOCAL, "cluster/member/remove", ID=member_id)

    def _describe(self, member: Json, header: Json) -> Json:
        answers = (self._status(url, header["cluster_id"]) for url in member.get("clientURLs", ()))
        status = next(filter(None, answers), {})
        # The gateway leaves out false and empty fields, such as the name of a member that never started.
        return {
            "id": member["ID"],
            "name": member.get("name", ""),
            "address": urlsplit(member["peerURLs"][0]).hostname,
            "learner": member.get("isLearner", False),
            "alive": bool(status),
            "leader": status.get("leader") == member["ID"],
            "bytes": int(status.get("dbSize", 0)),
        }

    def _status(self, url: str, cluster_id: str) -> Json:
        try:
            status = self._call(url, "maintenance/status")
        except NotYetError:
            return {}
        return status if status["header"]["cluster_id"] == cluster_id else {}

    def _call(self, url: str, path: str, **body: object) -> Json:
        response = request(f"{url}/v3/{path}", self.tls, TIMEOUT, method="POST", body=json.dumps(body).encode())
        if response.status != HTTPStatus.OK:
            raise NotYetError(f"etcd refused {path}: {response.body.decode(errors='replace')[:200]}")
        answer: Json = json.loads(response.body)
        return answer
