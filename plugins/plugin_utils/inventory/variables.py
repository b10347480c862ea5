"""Reads hosts' variables: only those asked for, and each distinct value only once."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ansible.errors import AnsibleError, AnsibleTemplateSyntaxError
from ansible.template import Templar
from ansible.utils.vars import transform_to_native_types

from .findings import Findings, shown
from .secrets import secrets_in, without_secrets
from .settings import CLUSTER_SETTINGS, NODE_SETTINGS, Setting
from .values import Invalid, is_unset
from .versions import DEFAULT_VERSIONS

# Inventories refer to these without defining them, because Kubespray does.
TEMPLATE_DEFAULTS = (
    {name: setting.default for name, setting in (CLUSTER_SETTINGS | NODE_SETTINGS).items() if setting.default}
    | {"containerd_static_binary": False}
    | {f"{program}_version": version for program, version in DEFAULT_VERSIONS.items()}
    | {"image_arch": "{arch}"}
)

ABSENT = object()
NULL_AS_TEXT = ("null", "Null", "NULL", "~")  # INI and `-e` have no null.

# INI's `:vars` sections keep it. Before an @ or a closing bracket, it may be part of a password.
TRAILING_COMMENT = re.compile(r"\s#[^@\]}]*\Z")
JINJA_CODE = re.compile(r"(?s)\{[{%].*[%}]\}")
READS_ANY_VARIABLE = re.compile(r"""\bvars\b|\b(lookup|query|q)\s*\((?!\s*['"](ansible\.builtin\.)?(env|file)['"])""")


def _names_in(raw: object) -> Iterator[str]:
    """Every word that a template in the value may use as a variable."""
    match raw:
        case str() if code := JINJA_CODE.search(raw):
            yield from re.findall(r"\w+", code[0])
            if READS_ANY_VARIABLE.search(code[0]):
                yield "inventory_hostname"
        case dict():
            yield from _names_in([*raw, *raw.values()])
        case list() | tuple():
            for item in raw:
                yield from _names_in(item)


def _inputs(name: str, variables: dict[str, Any]) -> dict[str, Any]:
    """The raw values that decide a variable's value."""
    inputs, pending = {}, [name]
    while pending:
        if (name := pending.pop()) not in inputs:
            inputs[name] = variables.get(name, ABSENT)
            if name != "groups":  # It holds every host's name, and no template.
                pending.extend(_names_in(inputs[name]))
    return inputs


@dataclass(frozen=True)
class _Outcome:
    inputs: dict[str, Any]
    value: Any = None
    mistake: tuple[str, str] | None = None


class Reader:
    def __init__(self, templar: Templar, raw_variables: Callable[[str], dict[str, Any]], mistakes: Findings) -> None:
        self._templar = templar
        self._raw_variables = raw_variables
        self._mistakes = mistakes
        self._outcomes: dict[tuple[str, int], _Outcome] = {}
        self.defined: set[str] = set()
        self.used: set[str] = set()
        self.failed: set[str] = set()
        self.secrets: set[str] = set()

    def read(self, host: str, settings: Mapping[str, Setting]) -> dict[str, Any]:
        """The parsed settings that the host sets. One that is a mistake is None."""
        raw = self._raw_variables(host)
        self.defined.update(raw)
        variables = TEMPLATE_DEFAULTS | raw
        parsed = {}
        for name in raw.keys() & settings.keys():
            outcome = self._outcome(name, settings[name], variables)
            if outcome.mistake:
                self.failed.add(name)
                self._mistakes.add(*outcome.mistake, [host])
            if outcome.mistake or outcome.value is not None:
                parsed[name] = outcome.value
        return parsed

    def _outcome(self, name: str, setting: Setting, variables: dict[str, Any]) -> _Outcome:
        # Hosts share a group's very objects, so identity tells cheaply that nothing differs.
        key = name, id(variables[name])
        known = self._outcomes.get(key)
        if known and all(variables.get(other, ABSENT) is value for other, value in known.inputs.items()):
            return known
        self._outcomes[key] = outcome = self._evaluate(name, setting, variables)
        self.used.update(outcome.inputs)
        self.secrets.update(secrets_in(outcome.value))
        return outcome

    def _evaluate(self, name: str, setting: Setting, variables: dict[str, Any]) -> _Outcome:
        inputs = _inputs(name, variables)
        try:
            value = self._render(variables[name], variables)
        except AnsibleTemplateSyntaxError:
            # Jinja's message quotes the source, which may be a password.
            remedy = "Its template has a syntax error; if it is meant as plain text, tag it !unsafe."
            return _Outcome(inputs, mistake=(f"{name} cannot be evaluated", remedy))
        except AnsibleError as error:
            cause = str(without_secrets(error.message)).rstrip(".")
            remedy = f"{cause}. It is read before any host is contacted, so it can use only the inventory's variables."
            return _Outcome(inputs, mistake=(f"{name} cannot be evaluated", remedy))
        try:
            if isinstance(value, str) and TRAILING_COMMENT.search(value):
                raise Invalid("What looks like a comment is part of the value; move it to a line of its own.")
            return _Outcome(inputs, None if is_unset(value) or value in NULL_AS_TEXT else setting.parse(value))
        except Invalid as error:
            subject = f"{name} is {'malformed' if setting.secret else shown(value)}"
            return _Outcome(inputs, mistake=(subject, str(error)))

    def _render(self, raw: Any, variables: dict[str, Any]) -> Any:
        if not isinstance(raw, str) or self._templar.is_possibly_template(raw):
            self._templar.available_variables = variables
            raw = self._templar.template([raw])  # In a list, `omit` leaves nothing behind.
            raw = raw[0] if raw else None
        return transform_to_native_types(raw, redact=False)
