from base64 import b64encode
from urllib.parse import quote, unquote, urlsplit

import pytest
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.inventory.resolve import READ_FOR_EVERY_HOST
from hypothesis import given, settings
from hypothesis import strategies as st

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)

passwords = st.text("aZ9%$'\"\\ {}@:/#?é€", min_size=1, max_size=12).map("p{}".format)
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.dates() | st.text("a1.:/[]{}*@,=' \né", max_size=8)
)
keys = st.sampled_from(["address", "port", "name", "prefix", "mirrors", "host", "registry", "auth", "key", 1])
anything = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=4)


@settings(quick, max_examples=150)
@given(anything)
def test_any_value_is_accepted_or_named_in_a_message(resolved, value):
    for mistake in resolved(**dict.fromkeys(READ_FOR_EVERY_HOST, value)).mistakes:
        assert mistake.split()[0] in (*READ_FOR_EVERY_HOST, "The")
        assert "\n" not in mistake


@quick
@given(passwords, st.booleans())
def test_a_proxy_password_arrives_intact(resolved, password, encoded):
    if not encoded:
        password = password.replace("%", "%-")  # Unencoded, %9a would mean one byte.
    result = resolved(https_proxy=f"http://u:{quote(password, safe='') if encoded else password}@proxy.test:3128")
    url = urlsplit(result.nodes["w1"]["https_proxy"])
    assert (unquote(url.password), url.hostname, url.port) == (password, "proxy.test", 3128)
    assert {password, url.password, b64encode(f"u:{password}".encode()).decode()} <= result.secrets


@quick
@given(passwords)
def test_a_registry_password_arrives_intact(resolved, password):
    result = resolved(containerd_registry_auth=[{"registry": "r.test", "username": "u", "password": password}])
    assert result.nodes["w1"]["containerd_registry_auth"][0]["password"] == password
    assert {password, b64encode(f"u:{password}".encode()).decode()} <= result.secrets


@pytest.mark.parametrize(
    "inventory",
    [
        {"https_proxy": "u:MARKER@"},
        {"https_proxy": ["http://u:MARKER@proxy.test"]},
        {"https_proxy": "http://u:MARKER\n@proxy.test"},
        {"github_url": "https://u:MAR/MARKER@files.test"},
        {"containerd_registry_auth": {"r.test": "u:MARKER"}},
        {"containerd_registries_mirrors": [{"mirrors": [{"header": {"Authorization": "Basic MARKER"}}]}]},
        {"containerd_registries_mirrors": '[{"mirrors": [{"header": {"Authorization": "Basic MARKER"}}]}]'},
    ],
)
def test_a_mistake_shows_no_secret(resolved, inventory):
    [mistake] = resolved(**inventory).mistakes
    assert "MARKER" not in mistake
