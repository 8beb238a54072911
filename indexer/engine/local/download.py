"""A script that fetches the pinned OpenSearch, JDK and plugins: download.py PREFIX DOWNLOADS.

It has a process of its own because rattler's threads can crash the interpreter as it exits.
"""

import asyncio
import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import rattler
from jgo.maven import MavenContext


class Plugin(NamedTuple):
    name: str
    version: str
    sha256: str


VERSION = "3.5.0"
PACKAGES = [
    f"opensearch=={VERSION}[sha256=e53a821b1dde61e93effdc9db32baa3e9d567d8523c31ef9ec74740aef85f740]",
    "openjdk==25.0.2",
]
PLUGINS = [
    Plugin("opensearch-knn", "3.5.0.0", "99fdf3ac9ef95974e276298b83a58532bf21ba13bd5fd96a4b59465b7e613309"),
    Plugin(
        "opensearch-security", "3.4.0.0", "fc164c084979f7f793d295b6bca56bf8bee76dafb762adef9f14fa872e0a7596"
    ),
]
# These only slow the start, and some would let a request reach out to other machines.
UNUSED_MODULES = [
    "ingest-geoip",
    "ingest-user-agent",
    "repository-url",
    "store-subdirectory",
    "systemd",
    "test-delayed-aggs",
]


async def install_packages(prefix: Path, downloads: Path) -> None:
    """rattler checks each package against the SHA-256 in the channel's index."""
    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def unpack_plugin(plugin: Plugin, archive: Path, folder: Path) -> None:
    if hashlib.sha256(archive.read_bytes()).hexdigest() != plugin.sha256:
        raise ValueError(f"{archive.name} does not have the expected checksum")
    shutil.unpack_archive(archive, folder, "zip")
    # A plugin loads only into the version that it names, and the security plugin is one behind.
    with (folder / "plugin-descriptor.properties").open("a", encoding="utf-8") as descriptor:
        descriptor.write(f"\nopensearch.version={VERSION}\n")


def download(prefix: Path, downloads: Path) -> None:
    asyncio.run(install_packages(prefix, downloads))
    opensearch = prefix / "libexec" / "opensearch"
    for module in UNUSED_MODULES:
        shutil.rmtree(opensearch / "modules" / module)
    # jgo would take half a file from an interrupted download for a whole one, so it starts afresh.
    maven = MavenContext(repo_cache=Path(tempfile.mkdtemp(dir=downloads)), timeout=60)
    for plugin in PLUGINS:
        release = maven.project("org.opensearch.plugin", plugin.name).at_version(plugin.version)
        archive = release.artifact(packaging="zip").resolve()
        unpack_plugin(plugin, archive, opensearch / "plugins" / plugin.name)


if __name__ == "__main__":
    try:
        download(Path(sys.argv[1]), Path(sys.argv[2]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
