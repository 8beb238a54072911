"""Whether a starting node can take work."""

from typing import Any

import urllib3

from indexer.engine.connection import Connection

UNFINISHED_WORK = ("initializing_shards", "number_of_in_flight_fetch", "number_of_pending_tasks")
# One node has no place for replicas. OpenSearch ignores this setting in its config file.
NO_REPLICAS = {"persistent": {"cluster.default_number_of_replicas": 0}}


def make_ready(connection: Connection) -> bool:
    """False if it is too early. A damaged index does not hold it up, or nobody could replace that."""
    health = _ask(connection, "GET", "/_cluster/health")
    if health is None or any(health[work] for work in UNFINISHED_WORK):
        return False
    return _ask(connection, "PUT", "/_cluster/settings", NO_REPLICAS) is not None


def _ask(connection: Connection, method: str, path: str, body: Any = None) -> Any:
    """Not through our client, whose pauses between tries would delay the start."""
    headers = urllib3.make_headers(basic_auth=f"{connection.username}:{connection.password}")
    try:
        answer = urllib3.request(
            method, connection.url + path, json=body, headers=headers, retries=False, timeout=10
        )
    except urllib3.exceptions.HTTPError:
        return None
    return answer.json() if answer.status == 200 else None
