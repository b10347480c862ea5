import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.evenkeel.k8s.plugins.plugin_utils import shared_runs
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.shared_runs import share


@pytest.fixture
def runs():
    return []


@pytest.fixture
def double(runs):
    def run(calls):
        runs.append(sorted(call["number"] for call in calls))
        return [{"double": 2 * call["number"]} for call in calls]

    return run


def test_hosts_share_one_run_and_each_gets_its_own_result(tmp_path, runs, double, monkeypatch):
    monkeypatch.setattr(shared_runs, "QUIET_SECONDS", 60)
    with ThreadPoolExecutor(5) as pool:
        results = list(pool.map(lambda number: share(tmp_path, {"number": number}, 5, double), range(5)))
    assert results == [{"double": 2 * number} for number in range(5)]
    assert runs == [[0, 1, 2, 3, 4]]


def test_a_host_that_is_late_starts_the_next_run(tmp_path, runs, double):
    running = threading.Event()

    def slowly(calls):
        running.set()
        while len(list(tmp_path.glob("*.call"))) < 2:
            pass
        return double(calls)

    with ThreadPoolExecutor() as pool:
        early = pool.submit(share, tmp_path, {"number": 1}, 5, slowly)
        assert running.wait(60)
        assert share(tmp_path, {"number": 2}, 5, double) == {"double": 4}
    assert early.result() == {"double": 2}
    assert runs == [[1], [2]]
