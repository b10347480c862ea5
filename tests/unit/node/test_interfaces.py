"""What nodes and readers may rely on: Python 3.9, and documentation that matches the code."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import ansible
import pytest
from ansible_collections.evenkeel.k8s.plugins.modules import apiserver_wait
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.settings import CLUSTER_SETTINGS
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.node_action import SHARED_MODULES

PLUGINS = Path(apiserver_wait.__file__).parents[1]


def output_of(*command, **options):
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    assert "[WARNING]" not in done.stderr
    return done.stdout


def test_node_code_imports_on_python_39(node_code, python39, tmp_path):
    (tmp_path / "ansible").symlink_to(ansible.__path__[0])
    (tmp_path / "ansible_collections").symlink_to(PLUGINS.parents[2])
    script = f"import sys, {', '.join(module.__name__ for module in node_code)}; print(sys.version)"
    assert output_of(python39, "-BES", "-c", script, cwd=tmp_path).startswith("3.9.")


def test_node_code_needs_only_the_standard_library_and_module_utils(node_code):
    imported = set()
    for module in node_code:
        for node in ast.walk(ast.parse(Path(module.__file__).read_text())):
            match node:
                case ast.Import():
                    imported |= {alias.name for alias in node.names}
                case ast.ImportFrom(level=0 | 2):
                    imported.add("." * node.level + (node.module or ""))
    others = {name for name in imported if name.partition(".")[0] not in sys.stdlib_module_names}
    assert "ansible.module_utils.basic" in others
    assert {name for name in others if not name.startswith(("ansible.module_utils.", "..module_utils"))} == set()


def plugin_names(directory):
    return [f"evenkeel.k8s.{file.stem}" for file in sorted((PLUGINS / directory).glob("[a-z]*.py"))]


@pytest.fixture
def ansible_doc(tmp_path):
    program, environment = (
        Path(sys.executable).with_name("ansible-doc"),
        os.environ | {"ANSIBLE_HOME": str(tmp_path), "NO_COLOR": "1"},
    )
    return lambda *arguments: output_of(program, *arguments, cwd=tmp_path, env=environment)


@pytest.mark.parametrize(("kind", "directory"), [("module", "modules"), ("filter", "filter"), ("lookup", "lookup")])
def test_ansible_doc_renders_every_plugin(ansible_doc, kind, directory):
    names = plugin_names(directory)
    text = ansible_doc("--type", kind, *names)
    assert re.findall(r"(?m)^> \w+ \W*([\w.]+)", text) == names


def essentials(options):
    return {
        name: {key: option.get(key) for key in ("type", "elements", "default", "choices")}
        | {"required": option.get("required", False)}
        | {"options": essentials(option.get("options") or option.get("suboptions") or {})}
        for name, option in options.items()
        if name not in ("progress", "others")
    }


def test_documented_options_are_the_real_ones(ansible_doc, node_code, interface):
    modules = {f"evenkeel.k8s.{Path(each.__file__).stem}": each for each in node_code if hasattr(each, "main")}
    documented = json.loads(ansible_doc("--json", *modules))
    assert {name: essentials(each["doc"]["options"]) for name, each in documented.items()} == {
        name: essentials(interface(module).args[1]) for name, module in modules.items()
    }


def test_the_inventory_and_the_module_have_the_same_wait_defaults(interface):
    expected = {"timeout": 600, "retries": None, "delay": 1, "request_timeout": 5, "successes": 3}
    _, options = interface(apiserver_wait).args
    assert {name: options[name].get("default") for name in expected} == expected
    assert {name: CLUSTER_SETTINGS[f"apiserver_wait_{name}"].default for name in expected} == expected


def test_the_controller_shares_the_runs_of_the_modules_that_can(node_code, interface):
    shared = [each for each in node_code if hasattr(each, "main") and interface(each).kwargs.get("shared")]
    assert {f"evenkeel.k8s.{Path(each.__file__).stem}" for each in shared} == set(SHARED_MODULES)
