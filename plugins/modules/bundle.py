# GNU General Public License v3.0+ (see LICENSE)

from __future__ import annotations

DOCUMENTATION = r"""
module: bundle
short_description: Write a bundle for sites with no internet
description:
  - Internal, and runs on the controller. It contacts no node.
author: The evenkeel.k8s developers (!UNKNOWN)
"""

EXAMPLES = "[] # Only the collection's own playbooks call it.\n"
RETURN = ""
