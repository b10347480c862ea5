import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest
import trustme
from ansible_collections.evenkeel.k8s.plugins.module_utils._errors import ClusterError, NotYetError
from ansible_collections.evenkeel.k8s.plugins.module_utils._polling import Patience, Poller, SliceOverError
from ansible_collections.evenkeel.k8s.plugins.modules import apiserver_wait
from loopback import drip, hang, hang_up, in_turn, reply

OK = reply(200, b"ok")
NOT_READY = reply(500, b"[+]ping ok\n[-]etcd failed\nreadyz check failed")


@pytest.fixture
def wait(call, ca_path):
    return lambda url, **options: call(apiserver_wait, url=url, **{"ca_path": ca_path} | options)


@pytest.fixture
def failure(wait):
    def run(url, **options):
        with pytest.raises(ClusterError) as caught:
            wait(url, **options)
        return {"msg": str(caught.value), **caught.value.details}

    return run


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
@pytest.mark.parametrize("check_mode", [False, True])
def test_three_answers_on_three_connections(serve, wait, host, check_mode):
    server = serve(OK, host=host)
    task = wait(f"{server.url}/", check_mode=check_mode)
    assert (task.result, task.changed) == ({"attempts": 3, "elapsed": 0}, False)
    assert ([request.path for request in server.requests], server.connections) == (["/readyz"] * 3, 3)


@pytest.mark.parametrize(("successes", "attempts", "pauses"), [(1, 1, 0), (2, 4, 1), (3, 10, 3)])
def test_a_flapping_balancer_must_answer_well_in_a_row(serve, wait, successes, attempts, pauses):
    server = serve(in_turn(OK, hang_up, OK, OK, reply(401), OK, NOT_READY, OK))
    assert wait(server.url, successes=successes).result == {"attempts": attempts, "elapsed": pauses}


@pytest.mark.parametrize(
    ("options", "attempts", "elapsed"),
    [
        ({"delay": 200}, 3, 600),
        ({"timeout": 50, "delay": 20}, 3, 50),
        ({"retries": 0}, 1, 0),
        ({"retries": 2}, 3, 2),
        ({"retries": 2, "delay": 0}, 3, 0),
        ({"retries": 50, "timeout": 40, "delay": 10}, 4, 40),
    ],
)
def test_the_first_limit_ends_the_wait(serve, failure, options, attempts, elapsed):
    result = failure(serve(NOT_READY).url, **options)
    assert (result["attempts"], result["elapsed"], result["layer"]) == (attempts, elapsed, "http")
    assert "status 500 [-]etcd failed (layer: http)" in result["msg"]


def test_a_good_answer_neither_costs_nor_refunds_a_retry(serve, failure):
    server = serve(in_turn(OK, NOT_READY, OK, NOT_READY, OK))
    assert failure(server.url, retries=1)["attempts"] == 4


def test_a_name_that_does_not_resolve(failure, monkeypatch):
    def refuse(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    result = failure("https://localhost:6443", retries=0)
    assert "not known" in result["msg"]
    assert result["layer"] == "dns"


def test_a_lookup_that_hangs(failure, monkeypatch):
    over = threading.Event()

    def stall(*_, **__):
        over.wait(30)
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", stall)
    result = failure("https://localhost:6443", retries=0, request_timeout=0.05)
    over.set()
    assert "no answer within 0.05 s (layer: dns)" in result["msg"]


def test_a_refused_connection(failure, idle_socket):
    assert failure(f"https://127.0.0.1:{idle_socket.getsockname()[1]}", retries=0)["layer"] == "connect"


@pytest.mark.parametrize(
    ("server", "reason"),
    [({"issuer": trustme.CA()}, "CERTIFICATE_VERIFY_FAILED"), ({"name": "other.test"}, "mismatch")],
)
def test_the_certificate_is_verified(serve, failure, server, reason):
    result = failure(serve(OK, **server).url, retries=0)
    assert result["layer"] == "tls"
    assert reason in result["msg"]


def test_a_balancer_that_accepts_and_never_shakes_hands(failure, idle_socket):
    idle_socket.listen()
    result = failure(f"https://127.0.0.1:{idle_socket.getsockname()[1]}", retries=0, request_timeout=0.5)
    assert "no answer within 0.5 s (layer: timeout)" in result["msg"]


@pytest.mark.parametrize(
    "answer",
    [hang, drip(b"HTTP/1.1 200 OK\r\nSlow: "), drip(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n")],
    ids=["hangs", "drips a header", "drips the body"],
)
def test_a_slow_server_costs_one_request_timeout(serve, failure, answer):
    result = failure(serve(answer).url, retries=0, request_timeout=0.5, poller=Poller())
    assert (result["layer"], result["attempts"]) == ("timeout", 1)
    assert result["elapsed"] < 10


def test_an_attempt_ends_with_the_whole_wait(serve, failure):
    assert "no answer within 0.05 s" in failure(serve(hang).url, timeout=0.05, request_timeout=20)["msg"]


def test_proxy_variables_are_ignored(serve, wait, monkeypatch):
    proxy = serve(reply(502), tls=False)
    for name in ("https_proxy", "HTTPS_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    assert wait(serve(OK).url, retries=0).result["attempts"] == 3
    assert proxy.connections == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"url": "http://127.0.0.1:6443"}, "url must look like"),
        ({"url": "https://::1:6443"}, "url must look like"),
        ({"url": "https://127.0.0.1:65536"}, "url must look like"),
        ({"timeout": 0}, "timeout must be above 0"),
        ({"successes": 0}, "successes must be above 0"),
        ({"request_timeout": 0}, "request_timeout must be above 0"),
        ({"delay": -1}, "delay must be 0 or more"),
        ({"retries": -1}, "retries must be 0 or more"),
        ({"ca_path": os.devnull}, "missing or empty"),
        ({"ca_path": __file__}, "not a PEM certificate"),
    ],
)
def test_bad_arguments_fail_before_any_attempt(serve, failure, options, message):
    server = serve(OK)
    assert message in failure(**{"url": server.url} | options)["msg"]
    assert server.connections == 0


@pytest.mark.parametrize(("limit", "elapsed"), [({"timeout": 50}, 50), ({"retries": 9}, 45)])
def test_slices_share_one_budget(serve, failure, clock, limit, elapsed):
    attempt = partial(failure, serve(NOT_READY).url, delay=5, **limit)
    progress = {}
    for seconds in (15, 30, 45):
        with pytest.raises(SliceOverError, match=f"still waiting for https://.* after {seconds} s: status 500"):
            attempt(poller=clock.poller(progress, 15))
        progress = json.loads(json.dumps(progress))
    result = attempt(poller=clock.poller(progress, 15))
    assert (result["attempts"], result["elapsed"]) == (10, elapsed)


def test_back_off_has_a_ceiling_and_the_last_whole_attempt_is_reported(clock):
    def attempt():
        if clock.now > 50:
            clock.now = 70
            raise NotYetError("cut short")
        raise NotYetError("refused")

    with pytest.raises(ClusterError, match="Gave up waiting for it after 70 s: refused"):
        clock.poller().until("it", attempt, Patience(70, delay=1, backoff=2))
    assert clock.pauses[:7] == [1, 2, 4, 8, 15, 15, 15]


def test_in_a_playbook_on_python_39(serve, ca_path, tmp_path, python39):
    collection = tmp_path / "collections/ansible_collections/evenkeel/k8s"
    for directory in ("plugins", "meta"):
        shutil.copytree(Path(apiserver_wait.__file__).parents[2] / directory, collection / directory)
    with (collection / "plugins/module_utils/_task.py").open("a") as source:
        source.write("SLICE_SECONDS = 0\n")
    late, never = serve(in_turn(NOT_READY, OK)), serve(NOT_READY)
    expectations = ["late is not changed", "late.attempts == 4", "never.layer == 'http'", "never.attempts == 1"]
    tasks = [
        {"evenkeel.k8s.apiserver_wait": {"url": late.url, "ca_path": ca_path, "delay": 0}, "register": "late"},
        {
            "evenkeel.k8s.apiserver_wait": {"url": never.url, "ca_path": ca_path, "retries": 0},
            "register": "never",
            "ignore_errors": True,
        },
        {"assert": {"that": expectations}},
    ]
    variables = {"ansible_python_interpreter": str(python39), "ansible_remote_tmp": str(tmp_path)}
    play = {"hosts": "localhost", "gather_facts": False, "vars": variables, "tasks": tasks}
    (tmp_path / "play.yml").write_text(json.dumps([play]))
    done = subprocess.run(
        [Path(sys.executable).with_name("ansible-playbook"), "play.yml"],
        cwd=tmp_path,
        env=os.environ | {"ANSIBLE_HOME": str(tmp_path), "ANSIBLE_PIPELINING": "1"},
        input="",
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"localhost: still waiting for {late.url}" in done.stdout


@pytest.mark.parametrize("name", ["ca_cert", "ca_path"])
def test_an_empty_ca_is_explained(call, serve, name):
    with pytest.raises(ClusterError):
        call(apiserver_wait, url=serve(reply(200)).url, **{name: ""})
