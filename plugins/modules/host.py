# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: host
short_description: Install programs from their makers' releases, and make the operating system fit for them
description:
  - Internal. Downloads what is missing or altered, all at once. If any download fails its checksum, none is installed.
extends_documentation_fragment: [evenkeel.k8s._task, evenkeel.k8s._task.proxy]
options:
  releases:
    description:
      - Each with C(name), C(version), C(url), C(checksum) or else C(checksum_url), and C(directory).
      - C(members) lists patterns for the programs in an archive. C(shared) says that others may replace them.
      - C(file) on the controller, with its C(file_checksum), takes the place of the download.
    type: list
    elements: dict
    required: true
  hold: {description: Those to download now and install later., type: list, elements: str, default: []}
  ca_file: {description: A CA file on the host to trust beside the system's., type: str}
  system:
    description:
      - The C(packages), kernel C(modules) and C(sysctls), the C(unmanaged_interfaces) that NetworkManager must leave
        alone, and the C(selinux_booleans) to turn on. Without it, the operating system stays as it is.
    type: dict
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = ""

from ..module_utils import _downloads, _releases, _system
from ..module_utils._task import Task, run_module


def install_programs(task: Task) -> None:
    records = _releases.installed()
    missing = [
        release
        for release in task.params["releases"]
        if not _releases.is_current(release, records.get(release["name"]))
    ]
    absent = [release for release in missing if not _releases.held_download(release)]
    now = [release for release in missing if release["name"] not in task.params["hold"]]
    later = [release for release in absent if release not in now]
    for release in now:
        before = records.get(release["name"], {}).get("version")
        before = "altered" if before == release["version"] else before or "absent"
        task.change("install", release["name"], f"{before}\n", f"{release['version']}\n")
    for release in later:
        task.change("download", release["name"])
    if task.changed and not task.check_mode:
        bundled = [release for release in absent if "file" in release]
        uploads = task.uploaded([release["file"] for release in bundled])
        for release in bundled:
            release["uploaded"] = uploads[release["file"]]
        downloader = _downloads.Downloader(
            task.params["proxy"], task.params["ca_file"], [release["url"] for release in missing]
        )
        task.wait("the downloads for later", lambda: _releases.hold(later, downloader), _downloads.PATIENCE)
        task.wait("the downloads", lambda: _releases.install(now, downloader), _downloads.PATIENCE)


def converge(task: Task) -> None:
    install_programs(task)
    if task.params["system"]:
        task.note_done("the programs")
        _system.converge(task, task.params["system"])


def main() -> None:
    options = {
        "releases": {"type": "list", "elements": "dict", "required": True},
        "hold": {"type": "list", "elements": "str", "default": []},
        "proxy": {"type": "dict", "default": {}},
        "ca_file": {"type": "str"},
        "system": {"type": "dict"},
    }
    run_module(converge, options)


if __name__ == "__main__":
    main()
