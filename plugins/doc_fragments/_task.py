"""Documentation that all modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
author: The evenkeel.k8s developers (!UNKNOWN)
options:
  progress:
    description: Set by the collection's action plugin, which runs a long wait in slices. Leave it out.
    type: dict
attributes:
  check_mode:
    description: Predicts C(changed) and changes nothing.
    support: full
"""

    SHARED = r"""
options:
  others:
    description: Set by the collection's action plugin to the arguments of other hosts that share this run.
    type: list
    elements: dict
"""

    KUBEADM = r"""
options:
  config:
    description: The documents of kubeadm's configuration file, in C(kubeadm.k8s.io/v1beta4).
    type: list
    elements: dict
    required: true
  timeout:
    description: Seconds for each run of kubeadm, retries included.
    type: float
    default: 600
"""

    PROXY = r"""
options:
  proxy:
    description: Values for C(http_proxy), C(https_proxy) and C(no_proxy).
    type: dict
    default: {}
"""
