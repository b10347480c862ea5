"""The `no_proxy` filter."""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError
from ansible.utils.vars import transform_to_native_types

from ..plugin_utils.inventory.no_proxy import entries, render
from ..plugin_utils.inventory.values import Invalid
from ..plugin_utils.requirements import require_netaddr

DOCUMENTATION = r"""
name: no_proxy
short_description: Render proxy exemptions in the form that most clients understand
description:
  - Returns the entries joined by commas, in lower case, sorted and free of duplicates, with loopback added.
  - Ports, schemes and the brackets of IPv6 addresses are dropped. C(*.corp.test) becomes C(.corp.test), and C(10.1.*)
    becomes C(10.1.0.0/16). With C(*) among the entries, the result is C(*).
  - An address stays even when a range covers it, because several clients ignore ranges.
author: The evenkeel.k8s developers (!UNKNOWN)
positional: _additional
options:
  _input:
    description: Hosts, domains, addresses and ranges, as a list or as text split by commas, semicolons or spaces.
    type: raw
    required: true
  _additional:
    description: Any number of further values of the same kind.
    type: raw
"""

EXAMPLES = r"""
# .corp.test,10.0.0.0/8,127.0.0.1,::1,localhost,registry.test
exemptions: "{{ '*.Corp.test, 10.0.0.0/8' | evenkeel.k8s.no_proxy(['registry.test:5000']) }}"
"""

RETURN = r"""
_value:
  description: The value for both C(no_proxy) and C(NO_PROXY).
  type: str
"""


def no_proxy(*values: object) -> str:
    require_netaddr()
    try:
        return render(entry for value in values for entry in entries(transform_to_native_types(value, redact=False)))
    except Invalid as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., str]]:
        return {"no_proxy": no_proxy}
