"""The two reference pages, as the code gives them. `python -m tests.reference` rewrites them."""

import json
from pathlib import Path
from typing import get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from typer.main import get_command

from incidex.cli import app
from incidex.config import Config

DOCS = Path(__file__).parents[1] / "docs"

COMMANDS_HEAD = """\
# Commands

Run them in the folder that holds `incidex.toml`. Each that prints a result takes `--json`. Progress and \
warnings go to stderr. The exit status is 0 on success, and not 0 after an error or a rejected report.
"""
SETTINGS_HEAD = """\
# Settings

`incidex.toml` is written by the first `incidex index`, and later runs keep your comments. Paths start from \
its folder. A change to how a model is learned takes effect with `incidex index --retrain`; a change under \
`[schedule]` or `[web]` when `incidex serve` starts again. Credentials come from the \
[environment](engines.md#connecting).
"""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def commands(command, name):
    if hasattr(command, "commands"):
        for word, subcommand in command.commands.items():
            yield from commands(subcommand, f"{name} {word}")
        if not command.invoke_without_command:
            return
    yield name, command


def commands_page():
    sections = [COMMANDS_HEAD]
    for name, command in sorted(commands(get_command(app), "incidex"), key=lambda pair: pair[0]):
        rows = [
            [f"`{item.opts[0] if item.param_type_name == 'option' else item.name.upper()}`", item.help or ""]
            for item in command.params
            if item.opts != ["--json"]
        ]
        sections.append(f"## `{name}`\n\n{' '.join(command.help.split())}\n")
        sections += [table(["takes", "meaning"], rows)] if rows else []
    return "\n".join(sections)


def nested_model(annotation):
    """The model that a setting holds, and what its table's name gains."""
    if get_origin(annotation) is dict:
        inner, _ = nested_model(get_args(annotation)[1])
        return inner, ".NAME"
    is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
    return (annotation if is_model else None), ""


def settings_sections(model, path):
    rows, deeper = [], []
    for name, field in model.model_fields.items():
        inner, suffix = nested_model(field.annotation)
        if inner:
            deeper += settings_sections(inner, f"{path}.{name}{suffix}".lstrip("."))
        else:
            default = to_jsonable_python(
                field.get_default(call_default_factory=True), fallback=lambda _: None
            )
            shown = "" if default in (None, [], {}) else f"`{json.dumps(default)}`"
            rows.append([f"`{name}`", shown, field.description])
    title = f"## `[{path}]`" if path else "## At the top"
    return [f"{title}\n\n{table(['setting', 'default', 'meaning'], rows)}", *deeper]


def pages():
    return {
        "commands.md": commands_page(),
        "settings.md": "\n".join([SETTINGS_HEAD, *settings_sections(Config, "")]),
    }


if __name__ == "__main__":
    for name, page in pages().items():
        (DOCS / name).write_text(page, encoding="utf-8")
