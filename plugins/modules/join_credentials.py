# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: join_credentials
short_description: Make or delete the short-lived secrets that a join needs
description: [Internal. Runs on a control plane. Whatever a killed run leaves behind expires within 15 minutes.]
extends_documentation_fragment: [evenkeel.k8s._task]
options:
  certificates_of:
    description: kubeadm's configuration. With it, the certificates are uploaded too, encrypted, for new control planes.
    type: list
    elements: dict
  revoke:
    description: The RV(objects) of an earlier call. They are deleted and nothing is made.
    type: list
    elements: str
"""

EXAMPLES = r"""
- name: Leave this module to the collection's playbooks
  ansible.builtin.import_playbook: evenkeel.k8s.cluster
"""
RETURN = r"""
token: {description: A bootstrap token., returned: when made, type: str}
certificate_key: {description: The key of the upload., returned: when made, type: str}
objects: {description: The Secrets that were made., returned: when made, type: list}
"""

import secrets
import string
import time
from functools import partial

from ansible.module_utils.secrets import register_secret

from ..module_utils import _kubeadm
from ..module_utils._api import SYSTEM, Api
from ..module_utils._task import Json, Task, run_module

SECRETS = f"{SYSTEM}/secrets"
LIFETIME = 15 * 60


def random_text(length: int) -> str:
    return "".join(secrets.choice(string.ascii_lowercase + string.digits) for _ in range(length))


def expiry() -> Json:
    return {"expiration": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + LIFETIME))}


def create_token(api: Api) -> Json:
    token_id, secret = random_text(6), register_secret(random_text(16))
    fields = {
        "token-id": token_id,
        "token-secret": secret,
        "description": "evenkeel.k8s join",
        "usage-bootstrap-authentication": "true",
        "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
    }
    name = f"bootstrap-token-{token_id}"
    api.create(
        SECRETS,
        {"metadata": {"name": name}, "type": "bootstrap.kubernetes.io/token", "stringData": {**fields, **expiry()}},
    )
    return {"token": f"{token_id}.{secret}", "objects": [name]}


def shorten_upload(api: Api) -> list[str]:
    """kubeadm ties the uploaded certificates to a token of two hours."""
    owner = api.get(f"{SECRETS}/kubeadm-certs")["metadata"]["ownerReferences"][0]["name"]
    api.patch(f"{SECRETS}/{owner}", {"stringData": expiry()})
    return ["kubeadm-certs", owner]


def upload_certificates(task: Task, api: Api) -> Json:
    key = register_secret(task.poller.progress.setdefault("key", secrets.token_hex(32)))
    config = [
        {**each, "certificateKey": key} if each["kind"] == "InitConfiguration" else each
        for each in task.params["certificates_of"]
    ]
    arguments = ["init", "phase", "upload-certs", "--upload-certs", "--skip-certificate-key-print"]
    _kubeadm.run(task, "the certificate upload", lambda: arguments, config, _kubeadm.retrying(LIFETIME))
    return {"certificate_key": key, "objects": task.wait("the uploaded certificates", lambda: shorten_upload(api))}


def converge(task: Task) -> Json:
    if not task.change("credentials", "join"):
        return {}
    api = Api()
    if task.params["revoke"]:
        for name in task.params["revoke"]:
            task.wait(f"the removal of {name}", partial(api.delete, f"{SECRETS}/{name}"))
        return {}
    upload = upload_certificates(task, api) if task.params["certificates_of"] else {"objects": []}
    token = task.wait("a token", lambda: create_token(api))
    return {**upload, **token, "objects": upload["objects"] + token["objects"]}


def main() -> None:
    options = {"certificates_of": {"type": "list", "elements": "dict"}, "revoke": {"type": "list", "elements": "str"}}
    run_module(converge, options)


if __name__ == "__main__":
    main()
