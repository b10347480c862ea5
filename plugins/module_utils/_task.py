"""What every module shares: check mode, the list of changes, waits in slices, and errors."""

from __future__ import annotations

import concurrent.futures
from collections.abc import Callable
from typing import Any, TypeVar

from ansible.module_utils.basic import AnsibleModule

from ._errors import ClusterError
from ._polling import Patience, Poller, SliceOverError

T = TypeVar("T")
Json = dict[str, Any]
SLICE_SECONDS = 15
API_PATIENCE = Patience(timeout=180, delay=0.5)


class UploadNeededError(Exception):
    """Ends a module run so that the controller can send files, and call again."""


class Task:
    def __init__(self, params: Json, *, check_mode: bool = False, poller: Poller | None = None) -> None:
        self.params = params
        self.check_mode = check_mode
        self.poller = poller or Poller()
        self.resumed = bool(self.poller.progress)
        self.changed = False
        self.journal: list[list[str]] = []
        self.diff: list[Json] = []

    def change(self, kind: str, what: str, before: str = "", after: str = "") -> bool:
        """Report a change, and say whether to carry it out: check mode stops at the report."""
        self.changed = True
        self.note(kind, what)
        if before != after:
            self.diff.append({"before_header": what, "after_header": what, "before": before, "after": after})
        return not self.check_mode

    def note(self, kind: str, what: str) -> None:
        """Leave a line for the run's summary."""
        self.journal.append([kind, what])

    def note_done(self, what: str) -> None:
        """The changes so far have worked, so the summary keeps them if a later step fails."""
        if self.changed:
            self.note("done", what)

    def uploaded(self, files: list[str]) -> dict[str, str]:
        """Where these files of the controller's are on this host."""
        arrived = self.poller.progress.get("uploads", {})
        if any(file not in arrived for file in files):
            raise UploadNeededError(*files)
        return {file: arrived[file] for file in files}

    def wait(self, what: str, attempt: Callable[[], T], patience: Patience = API_PATIENCE) -> T:
        return self.poller.until(what, attempt, patience)


class _UnloggedModule(AnsibleModule):
    def log(self, msg: str, log_args: object = None) -> None:
        """Ansible would copy the arguments to the journal, and ours hold whole files."""


def _outcome(act: Callable[[Task], Json | None], params: Json, check_mode: bool) -> Json:
    poller = Poller() if params["progress"] is None else Poller(params["progress"], SLICE_SECONDS)
    task = Task(params, check_mode=check_mode, poller=poller)
    try:
        result = act(task) or {}
    except SliceOverError as pause:
        result = {"waiting": str(pause), "progress": poller.progress}
    except UploadNeededError as needed:
        result = {"upload": list(needed.args), "progress": poller.progress}
    except ClusterError as error:
        return {"failed": True, "msg": str(error), "changed": task.changed, "journal": task.journal, **error.details}
    return {"changed": task.changed, "journal": task.journal, "diff": task.diff, **result}


def run_module(act: Callable[[Task], Json | None], options: Json, *, shared: bool = False, **constraints: Any) -> None:
    """Run `act`. It starts again from the top in each slice of a long wait, so it must look before it acts.

    A `shared` module also takes the arguments of other hosts' tasks, and serves them all at once.
    """
    options = {**options, "progress": {"type": "dict"}}
    others = {"others": {"type": "list", "elements": "dict"}} if shared else {}
    create: Callable[..., AnsibleModule] = _UnloggedModule
    module = create({**options, **others}, supports_check_mode=True, **constraints)
    if module.params.get("others") is not None:
        calls = [module.params, *module.params["others"]]
        with concurrent.futures.ThreadPoolExecutor(len(calls)) as pool:
            module.exit_json(outcomes=list(pool.map(lambda call: _outcome(act, call, module.check_mode), calls)))
    outcome = _outcome(act, module.params, module.check_mode)
    if outcome.get("failed"):
        module.fail_json(**outcome)
    module.exit_json(**outcome)
