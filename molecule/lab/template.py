"""The files in templates/."""

lazy import jinja2

from . import paths


def render(name: str, **variables: object) -> str:
    source = (paths.PACKAGE / "templates" / f"{name}.j2").read_text()
    template = jinja2.Template(source, undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    return str(template.render(variables))
