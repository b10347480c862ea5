"""Where the lab keeps things."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# For the user, in the checkout.
OUTPUT = PACKAGE.parent.parent / ".lab"
INVENTORY = OUTPUT / "inventory"
SSH_CONFIG = OUTPUT / "ssh_config"
NETWORK_MANIFEST = OUTPUT / "pod-network.yml"

# The running lab. One for the whole machine, so that `lab down` finds it even after its checkout is gone.
STATE = Path("/var/lib/evenkeel-lab")
HOSTS = STATE / "hosts"
KUBECTL = STATE / "kubectl"
CA_CERTIFICATE = STATE / "ca.crt"

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "evenkeel-lab"
