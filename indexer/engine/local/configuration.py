"""The node's config folder, written afresh for every start."""

import hashlib
import json
import shutil
from pathlib import Path

from indexer.engine.local.folders import lend_to_engine, write_private
from indexer.engine.local.security import security_files


def write_configuration(home: Path, username: str, password: str, port: int) -> None:
    folder = home / "config"
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(mode=0o700)
    (folder / "opensearch-security").mkdir(mode=0o700)
    files = security_files(username, password) | {
        "opensearch.yml": json.dumps(_settings(home, password, port), indent=2, ensure_ascii=False),
        "log4j2.properties": Path(__file__).with_name("log4j2.properties").read_text(encoding="utf-8"),
    }
    for name, text in files.items():
        write_private(folder / name, text)
    lend_to_engine(*folder.rglob("*"), folder)


def _settings(home: Path, password: str, port: int) -> dict[str, object]:
    # The plugin reads its users only into a new index, so a new password needs a new name.
    users_index = f".security-{hashlib.sha256(password.encode()).hexdigest()[:8]}"
    return {
        "cluster.name": "incidex",
        "node.name": "local",
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        # The node itself takes the first free one, so no other program can get in between.
        "http.port": f"{port}-{port + 49}",
        "transport.port": 0,
        "node.portsfile": True,
        "path.data": str(home / "data"),
        "path.logs": str(home / "run"),
        # The thresholds are shares of the disk, and would lock the index with gigabytes still free.
        "cluster.routing.allocation.disk.threshold_enabled": False,
        "plugins.security.allow_default_init_securityindex": True,
        "plugins.security.config_index_name": users_index,
        "plugins.security.ssl.transport.pemcert_filepath": "node.pem",
        "plugins.security.ssl.transport.pemkey_filepath": "node.key",
        "plugins.security.ssl.transport.pemtrustedcas_filepath": "node.pem",
    }
