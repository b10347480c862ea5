"""Reads Kubernetes objects from YAML."""

import json
from pathlib import Path

import yaml

from .state import Json
from .survey import RefusedError


def parse(text: bytes | str, source: str) -> list[Json]:
    try:
        documents = [each for each in yaml.load_all(text, yaml.CSafeLoader) if each is not None]
    except yaml.YAMLError as error:
        raise RefusedError(f"{source} is not YAML: {error}") from None
    objects = [item for each in documents for item in (each["items"] if _is(each, "List") else [each])]
    if not objects or not all(
        isinstance(each, dict) and {"apiVersion", "kind", "metadata"} <= each.keys() for each in objects
    ):
        raise RefusedError(f"{source} must hold only Kubernetes objects, each with apiVersion, kind and metadata.")
    # YAML reads an unquoted date as an object, and JSON has only text for it.
    return list(json.loads(json.dumps(objects, default=lambda date: date.isoformat())))


def _is(document: object, kind: str) -> bool:
    return isinstance(document, dict) and document.get("kind") == kind


def load(paths: list[str]) -> list[Json]:
    return [each for path in paths for each in parse(Path(path).read_bytes(), path)]
