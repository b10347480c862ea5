import pytest
from ansible_collections.evenkeel.k8s.plugins.plugin_utils.bundle.images import full_name


@pytest.mark.parametrize(
    ("image", "name"),
    [
        ("busybox", "docker.io/library/busybox:latest"),
        ("calico/node:v3", "docker.io/calico/node:v3"),
        ("localhost:5000/a", "localhost:5000/a:latest"),
        ("images.test/a/b:1@sha256:00", "images.test/a/b@sha256:00"),
    ],
)
def test_images_get_the_names_that_containerd_looks_up(image, name):
    assert full_name(image) == name
