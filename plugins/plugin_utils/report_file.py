"""Writes the JSON that `-e report_file=PATH` asks for."""

import json
from pathlib import Path

from ansible.errors import AnsibleActionFail


def write_report(path: str | None, report: object) -> None:
    try:
        if path:
            Path(path).expanduser().write_text(json.dumps(report, indent=2) + "\n")
    except OSError as error:
        raise AnsibleActionFail(f"Cannot write report_file {path}: {error.strerror}.") from None
