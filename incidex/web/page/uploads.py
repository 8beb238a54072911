"""Uploaded exports, from preview to outcome. They are kept in memory only, and not for long."""

import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from incidex.config import read_config
from incidex.indexing import IndexJob, IndexRequest
from incidex.service.logs import described
from incidex.web.errors import Refusal
from indexer.outcome import Outcome
from indexer.progress import Progress
from indexer.settings import DEFAULT_SOURCE
from indexer.sources.files import read_file
from indexer.sources.settings import Columns, field_name
from indexer.sources.table import Table
from queries.uploads import ROLES, proposed_columns

KEPT_SECONDS = 3_600
MOST_KEPT = 4


class Upload(Progress):
    def __init__(self, owner: str, table: Table, columns: Columns, is_usual: bool) -> None:
        self.owner = owner
        self.table = table
        self.columns = columns
        self.is_usual = is_usual
        self.is_running = False
        self.activity = ""
        self.done = 0
        self.total: int | None = None
        self.outcome: Outcome | None = None
        self.problem: str | None = None

    @contextmanager
    def step(self, description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        def advance(count: int) -> None:
            self.done += count

        self.activity, self.done, self.total = description, 0, total
        yield advance

    def tell(self, message: str) -> None:
        self.activity, self.total = message, None


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[str, Upload] = {}
        self._lock = threading.Lock()

    def receive(self, owner: str, name: str, content: IO[bytes]) -> str:
        source = read_config(self._folder).sources.get(DEFAULT_SOURCE)
        saved = source.columns if source else Columns()
        stem, _, extension = name.rpartition(".")
        with tempfile.TemporaryDirectory(prefix="incidex-upload-") as folder:
            path = Path(folder, f"{field_name(stem or name)[:50]}.{field_name(extension)[:8]}")
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
            table = read_file(path, Columns(sheet=saved.sheet, encoding=saved.encoding))
        upload_id, upload = secrets.token_urlsafe(12), Upload(owner, table, *proposed_columns(table, saved))
        with self._lock:
            idle = [key for key, kept in self._kept.items() if not kept.is_running]
            for key in idle[: 1 - MOST_KEPT]:
                del self._kept[key]
            self._kept[upload_id] = upload
        self._discard_later(upload_id)
        return upload_id

    def get(self, owner: str, upload_id: str) -> Upload:
        upload = self._kept.get(upload_id)
        if upload is None or upload.owner != owner:
            raise Refusal(404, "This upload is no longer kept. Upload the file again.")
        return upload

    def start(self, upload: Upload, columns: Columns) -> None:
        with self._lock:
            if upload.is_running or upload.outcome:
                return
            upload.is_running, upload.columns, upload.problem, upload.activity = True, columns, None, ""
        threading.Thread(target=self._run, args=(upload,), name="incidex-upload", daemon=True).start()

    def _run(self, upload: Upload) -> None:
        request = IndexRequest(table=upload.table, columns=upload.columns.model_dump(include={*ROLES}))
        try:
            upload.outcome = IndexJob(self._folder, request, upload).run()
        except Exception as error:
            upload.problem = described(error)
        finally:
            upload.is_running = False

    def _discard_later(self, upload_id: str) -> None:
        timer = threading.Timer(KEPT_SECONDS, self._discard, [upload_id])
        timer.daemon = True
        timer.start()

    def _discard(self, upload_id: str) -> None:
        with self._lock:
            if (upload := self._kept.get(upload_id)) and upload.is_running:
                self._discard_later(upload_id)
            else:
                self._kept.pop(upload_id, None)
