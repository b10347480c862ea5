"""The variables that nothing reads, and what their authors may have meant."""

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

from .kubespray import DONE_DIFFERENTLY, UNSUPPORTED
from .settings import CLUSTER_SETTINGS, NODE_SETTINGS

ANSIBLE_VARIABLES = {
    *("group_names", "groups", "hostvars", "playbook_dir"),
    *("inventory_dir", "inventory_file", "inventory_hostname", "inventory_hostname_short"),
}
PLAYBOOK_ARGUMENTS = {"report_file", "node", "reset_confirmation", "restore_confirmation"}
KNOWN = (*CLUSTER_SETTINGS, *NODE_SETTINGS, *UNSUPPORTED)


def unused_variables(defined: set[str], used: set[str]) -> list[str]:
    unread = defined - used - ANSIBLE_VARIABLES - PLAYBOOK_ARGUMENTS
    return sorted(f"{name}" for name in unread if not str(name).startswith(("ansible_", "_evenkeel")))


def _is_misspelling(name: str, meant: str) -> bool:
    """Names here share most of their words, so only the words that differ tell a typo from another setting."""
    words, meant_words = name.split("_"), meant.split("_")
    own = "".join(word for word in words if word not in meant_words)
    missing = "".join(word for word in meant_words if word not in words)
    return SequenceMatcher(None, own, missing).ratio() >= 0.75


def likely_typos(unused: Iterable[str]) -> dict[str, str]:
    return {
        name: meant
        for name in unused
        if name not in KNOWN and name not in DONE_DIFFERENTLY
        for meant in get_close_matches(name.lower(), KNOWN, n=1, cutoff=0.85)
        if _is_misspelling(name.lower(), meant)
    }
