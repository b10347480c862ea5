import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.evenkeel.k8s.plugins.filter.no_proxy import no_proxy
from hypothesis import given, settings
from hypothesis import strategies as st

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)

names = st.from_regex(r"[a-zA-Z]{1,6}(\.[a-z]{1,4})?", fullmatch=True)
entries = st.lists(names | names.map("*.{}".format) | st.ip_addresses().map(str), max_size=6)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("*.Corp.test", {".corp.test"}),
        ("127.0.0.0/8, localhost\n", {"127.0.0.0/8"}),
        ("a.test;b.test c.test.", {"a.test", "b.test", "c.test"}),
        (["a.test,b.test", ["c.test"], None], {"a.test", "b.test", "c.test"}),
        ("a.test:8080,https://b.test:443/v2", {"a.test", "b.test"}),
        ("[2001:DB8:0::1]:443,2001:db8::2", {"2001:db8::1", "2001:db8::2"}),
        ("[2001:db8::1]", {"2001:db8::1"}),
        ("10.1.*,192.0.2.7/24,192.0.2.7", {"10.1.0.0/16", "192.0.2.0/24", "192.0.2.7"}),
        (None, set()),
    ],
)
def test_portable_form(given, expected):
    assert no_proxy(given) == ",".join(sorted(expected | {"localhost", "127.0.0.1", "::1"}))


def test_a_star_stands_alone():
    assert no_proxy("a.test,*") == "*"


def test_a_malformed_range_is_refused():
    with pytest.raises(AnsibleFilterError, match="ADDRESS/PREFIX"):
        no_proxy("10.0.0.0/33")


@quick
@given(entries, st.sampled_from([",", ", ", " ,\n"]))
def test_order_repeats_and_form_do_not_matter(items, separator):
    rendered = no_proxy(items)
    assert rendered == no_proxy(separator.join(reversed(items)), items) == no_proxy(rendered)


@quick
@given(st.sets(names.map(str.lower), max_size=5), st.booleans())
def test_membership_shows_only_where_it_is_asked_for(resolved, added, exclude_workers):
    def cluster(**groups):
        return resolved(groups=groups, no_proxy_exclude_workers=exclude_workers, no_proxy="corp.test").cluster

    before, grown = cluster(), cluster(kube_node=["w2", *added, "w1"])
    expected = set(before["no_proxy"].split(",")) | (set() if exclude_workers else added)
    assert grown["no_proxy"] == ",".join(sorted(expected))
    assert ("w1" in expected) is not exclude_workers
    for other in (grown, cluster(kube_control_plane=["cp9", *added])):
        assert other["no_proxy_without_members"] == before["no_proxy_without_members"]
