"""`incidex index`: from what the user asked to a run, and to the settings that repeat it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from incidex.config import CONFIG_FILE, given, read_config, save_config
from incidex.errors import ConfigError
from indexer.intake import Chooser, Delivery, Intake, choose_unasked
from indexer.outcome import Outcome
from indexer.preview import Preview, preview
from indexer.progress import Progress
from indexer.settings import DEFAULT_SOURCE
from indexer.site import Site
from indexer.sources.settings import name_key
from indexer.updating import Wishes, update, writing


@dataclass
class IndexRequest:
    """Whatever is not given comes from the folder's settings."""

    source: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    language: str | None = None
    url: str | None = None
    index: str | None = None
    wishes: Wishes = field(default_factory=Wishes)


class IndexJob:
    def __init__(
        self, folder: Path, request: IndexRequest, progress: Progress, choose: Chooser = choose_unasked
    ) -> None:
        self.wishes = request.wishes
        saved = read_config(folder)
        is_path = request.source is not None and request.source not in saved.sources
        name = DEFAULT_SOURCE if is_path else request.source or DEFAULT_SOURCE
        engine = given(url=request.url, index=request.index)
        self.changes: dict[str, Any] = {**given(language=request.language), "engine": engine, "sources": {}}
        if is_path or name in saved.sources:
            self.changes["sources"][name] = {
                **given(path=is_path and request.source),
                "columns": request.columns,
            }
        elif request.columns or not (folder / CONFIG_FILE).exists():
            raise ConfigError("Name the file to index, as in `incidex index reports.csv`.")
        if name in saved.sources and "id" in request.columns:
            _check_same_ids(saved.sources[name].columns.id, request.columns["id"], self.wishes.force)
        self.site = Site(folder, read_config(folder, self.changes), progress)
        self.names = (
            [name]
            if request.source
            else [name for name, source in self.site.settings.sources.items() if source.has_place]
        )
        remembered = None if request.source else self.site.settings.sources.get(DEFAULT_SOURCE)
        if self.wishes.retrain and remembered and remembered.path and not (folder / remembered.path).exists():
            self.names.remove(DEFAULT_SOURCE)  # Retraining reads from the index; the export may be gone.
        self.intake = Intake(self.site, choose)

    def preview(self) -> Preview:
        return preview(self.site, self.intake.read_all(self.names), self.wishes)

    def run(self) -> Outcome:
        with writing(self.site):
            deliveries = self.intake.read_all(self.names)
            outcome = update(self.site, deliveries, self.wishes)
            self._remember(deliveries)
        return outcome

    def _remember(self, deliveries: list[Delivery]) -> None:
        settings = self.site.settings
        self.changes["engine"]["index"] = settings.engine.index
        for delivery in deliveries:
            source = self.changes["sources"].setdefault(delivery.source, {})
            source["columns"] = delivery.columns.model_dump(exclude_defaults=True)
        save_config(self.site.folder, {"language": settings.language, **self.changes})


def _check_same_ids(saved: str | None, named: str, force: bool) -> None:
    if not force and (saved is None or name_key(saved) != name_key(named)):
        raise ConfigError(
            f"Earlier reports got their ids from {f'the column {saved!r}' if saved else 'their content'}, "
            f"so ids from {named!r} could index them twice. If this is another report system, give it "
            f"a source of its own in {CONFIG_FILE}. If the ids are the same, add --force."
        )
