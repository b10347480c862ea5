"""Copies images into archives that containerd can import. skopeo does the work."""

import base64
import json
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ..inventory.containerd import Credentials
from ..run.survey import RefusedError


def full_name(image: str) -> str:
    """The name under which containerd looks an image up."""
    name, _, digest = image.partition("@")
    registry, slash, _ = name.partition("/")
    if not slash or not ("." in registry or ":" in registry or registry == "localhost"):
        name = f"docker.io/{name}"
    if name.startswith("docker.io/") and name.count("/") == 1:
        name = name.replace("/", "/library/")
    path, _, last = name.rpartition("/")
    repository, _, tag = last.partition(":")
    return f"{path}/{repository}@{digest}" if digest else f"{path}/{repository}:{tag or 'latest'}"


def require_skopeo() -> None:
    if not shutil.which("skopeo"):
        raise RefusedError("`bundle` copies images with skopeo. Install it on this machine.")


def save(images: Iterable[str], architecture: str, credentials: Iterable[Credentials], destination: Path) -> None:
    auths = {
        each["registry"]: {"auth": base64.b64encode(f"{each['username']}:{each['password']}".encode()).decode()}
        for each in credentials
    }
    with tempfile.TemporaryDirectory(dir=destination.parent) as layout, tempfile.NamedTemporaryFile("w") as auth_file:
        json.dump({"auths": auths}, auth_file)
        auth_file.flush()
        copy = ["skopeo", "--override-os=linux", f"--override-arch={architecture}", "copy", "--retry-times=3"]
        for image in images:
            done = subprocess.run(
                [
                    *copy,
                    *([f"--src-authfile={auth_file.name}"] if auths else ()),
                    f"docker://{image}",
                    f"oci:{layout}:{image}",
                ],
                capture_output=True,
                text=True,
                check=False,
            )
            if done.returncode:
                raise RefusedError(f"Cannot copy the image {image}: {done.stderr.strip()}")
        with tarfile.open(destination, "w") as archive:
            for entry in Path(layout).iterdir():
                archive.add(entry, entry.name)
