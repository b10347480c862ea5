"""A join in stages, each of which reads from the host how much is left to do."""

from __future__ import annotations

import base64
from collections.abc import Callable

from . import _etcd, _etcd_data, _kubeadm, _pod_network, _record, _static_pods, _systemd
from ._api import NODES, Api
from ._errors import NotYetError
from ._files import flush, read, write_json
from ._nodes import summarise
from ._paths import BOOTSTRAP_CONF, ETCD_DATA, KUBELET_CERT, KUBELET_CONF, KUBELET_CONFIG, KUBERNETES, MANIFESTS, RUN
from ._polling import Patience
from ._task import Json, Task

_DISCOVERY = RUN / "discovery.json"
_PREPARE = ("preflight", "control-plane-prepare")
_MEMBER = ("check-etcd", "etcd-join")
_FINISH = ("kubelet-wait-bootstrap", "control-plane-join")


def kubelet_has_joined() -> bool:
    # kubelet.conf appears before the certificate that it names.
    return bool(read(KUBELET_CONF) and read(KUBELET_CERT))


def _is_voting() -> bool:
    try:
        _etcd.expect_healthy()
    except NotYetError:
        return False
    return True


class Join:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._params = task.params
        self._node = _kubeadm.document(task.params["config"], "JoinConfiguration")
        self._control_plane = self._node.get("controlPlane")

    def converge(self) -> None:
        _record.refuse_foreign(self._params["ca_cert"])
        stages = {"start": self._start, "etcd": self._add_member, "finish": self._finish}
        if self._task.check_mode:
            if not (kubelet_has_joined() and self._params["registered"] and (not self._control_plane or _is_voting())):
                self._task.change("kubeadm", "join")
            return
        for name, stage in stages.items():
            if self._params["stage"] in (name, "all") and (self._control_plane or name == "start"):
                stage()

    def _start(self) -> None:
        if not _record.kubernetes_state():
            api_endpoint = self._control_plane and self._control_plane["localAPIEndpoint"]
            _record.claim(self._node["nodeRegistration"], api_endpoint, founder=False)
        # A kubelet registers its Node only when it starts.
        if (
            not self._task.resumed
            and kubelet_has_joined()
            and not (self._params["registered"] and _systemd.inspect("kubelet").running)
        ):
            self._task.change("start", "kubelet")
            if not self._params["registered"]:
                # The new Node may get another range of pod addresses than its bridge has.
                _pod_network.remove_links()
            _systemd.systemctl("restart", "--no-block", "kubelet")
        if self._control_plane:
            self._run("kubeadm join's preparation", self._prepare_arguments)
        else:
            self._run("kubeadm join", self._worker_arguments)
            BOOTSTRAP_CONF.unlink(missing_ok=True)
        flush(KUBERNETES)

    def _add_member(self) -> None:
        self._run("kubeadm join's etcd phase", self._member_arguments)
        _static_pods.unpark_apiserver()

    def _finish(self) -> None:
        api = Api(timeout=5)
        self._task.wait("the local apiserver", api.expect_ready, Patience(self._params["timeout"]))
        if not kubelet_has_joined() and not self._task.poller.progress.get("kubelet restarted"):
            # It has been backing off from that apiserver, and would sleep for up to a minute more.
            _systemd.systemctl("restart", "kubelet")
            self._task.poller.progress["kubelet restarted"] = True
        node = self._task.wait("the Node", lambda: api.get(f"{NODES}/{self._node['nodeRegistration']['name']}"))
        if not (node and summarise(node)["control_plane"]):
            skipped = _kubeadm.skipping((*_PREPARE, *_MEMBER, "kubelet-start", "wait-control-plane"))
            self._run("kubeadm join's last phases", lambda: ["join", skipped])
        _etcd_data.mark()
        BOOTSTRAP_CONF.unlink(missing_ok=True)

    def _worker_arguments(self) -> list[str] | None:
        return None if kubelet_has_joined() else ["join", _kubeadm.RESUMING]

    def _prepare_arguments(self) -> list[str] | None:
        # Once the kubelet has been started, the files are whole and etcd may be using them.
        apiserver = read(MANIFESTS / "kube-apiserver.yaml") or read(_static_pods.PARKED_APISERVER)
        if ETCD_DATA.exists() or (read(KUBELET_CONFIG) and apiserver):
            return None
        _kubeadm.discard_unused_files()
        return [
            "join",
            _kubeadm.skipping((*_MEMBER, "kubelet-start", *_FINISH, "wait-control-plane")),
            _kubeadm.RESUMING,
        ]

    def _member_arguments(self) -> list[str] | None:
        done = {"kubelet-start": kubelet_has_joined(), **dict.fromkeys(_MEMBER, _is_voting())}
        if all(done.values()):
            return None
        return [
            "join",
            _kubeadm.skipping((*_PREPARE, *(phase for phase in done if done[phase]), *_FINISH, "wait-control-plane")),
        ]

    def _run(self, what: str, arguments: Callable[[], list[str] | None]) -> None:
        _kubeadm.run(self._task, what, arguments, [self._config()], _kubeadm.retrying(self._params["timeout"]))

    def _config(self) -> Json:
        # Discovery from a file needs no signature, so it does not wait for the controller manager.
        ca_data = base64.b64encode(self._params["ca_cert"].encode()).decode()
        cluster = {"name": "", "cluster": {"server": self._params["url"], "certificate-authority-data": ca_data}}
        write_json(_DISCOVERY, {"apiVersion": "v1", "kind": "Config", "clusters": [cluster]})
        config = {
            **self._node,
            "discovery": {"file": {"kubeConfigPath": str(_DISCOVERY)}, "tlsBootstrapToken": self._params["token"]},
        }
        if self._control_plane:
            config["controlPlane"] = {**self._control_plane, "certificateKey": self._params["certificate_key"]}
        return config
