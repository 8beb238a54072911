"""Passwords, API keys, certificates, and the least privileges that docs/engines.md lists."""

import json
import os
import re
import secrets
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trustme

from benchmarks.faults.proxy import proxy_to
from indexer.engine.connection import Connection
from tests.support import COLUMNS, Desk, some_reports

MANUAL = Path(__file__).parents[2] / "docs" / "engines.md"


@pytest.fixture
def secured(tmp_path):
    if "INCIDEX_TEST_SECURED_URL" not in os.environ:
        pytest.skip(
            "needs a secured Elasticsearch, as http://elastic:PASSWORD@HOST in INCIDEX_TEST_SECURED_URL"
        )
    parts = urlsplit(os.environ["INCIDEX_TEST_SECURED_URL"])
    url = f"{parts.scheme}://{parts.hostname}:{parts.port}"
    desk = Desk(tmp_path, Connection(url, parts.username, parts.password), url)
    yield desk
    desk.clear()


def documented_role(alias):
    return json.loads(
        re.search(r"```json\n(.*?)```", MANUAL.read_text(), re.S)[1].replace("incidents", alias)
    )


def use_api_key(desk, role):
    request = {"name": desk.alias, "expiration": "1h", "role_descriptors": {"incidex": role}}
    desk.environment = {
        "INCIDEX_API_KEY": desk.engine.client.request("POST", "/_security/api_key", request)["encoded"]
    }


def first_run(desk):
    return desk.attempt("index", desk.write(some_reports(300)), *COLUMNS, "--label", "category", *desk.where)


def test_the_documented_role_is_enough_for_every_command(secured):
    use_api_key(secured, documented_role(secured.alias))
    assert first_run(secured).status == 0
    secured.run("index", secured.write(some_reports(301)), "--prune")
    for command in [
        "index --retrain",
        "rollback",
        "synonyms accept tumble fell",
        "search tumble",
        "similar 1",
    ]:
        secured.run(*command.split())
    for command in ["forget 7", "alerts", "topics", "status", "backup saved.zip"]:
        secured.run(*command.split())
    secured.clear()
    assert secured.json("restore", "saved.zip")["reports"] == 300
    assert secured.environment["INCIDEX_API_KEY"] not in (secured.folder / "incidex.toml").read_text()


def test_each_documented_privilege_is_needed(secured):
    whole = documented_role(secured.alias)
    for privilege in [*whole["cluster"], *whole["indices"][0]["privileges"]]:
        role = documented_role(secured.alias)
        (role["cluster"] if privilege in role["cluster"] else role["indices"][0]["privileges"]).remove(
            privilege
        )
        use_api_key(secured, role)
        assert "does not allow" in first_run(secured).err, privilege


def test_a_password(secured):
    for password in ["", secrets.token_hex(8)]:
        secured.environment = {"INCIDEX_USERNAME": password and "elastic", "INCIDEX_PASSWORD": password}
        assert "did not accept our credentials" in first_run(secured).err
    assert secured.indices() == []
    secured.environment["INCIDEX_PASSWORD"] = secured.connection.password
    assert first_run(secured).status == 0


def test_a_private_certificate_authority(any_desk):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(any_desk.folder / "ca.pem")
    connection = any_desk.connection
    any_desk.environment = {
        "INCIDEX_USERNAME": connection.username or "",
        "INCIDEX_PASSWORD": connection.password or "",
    }
    with proxy_to(connection.url, tls) as proxy:
        any_desk.url = proxy.url
        assert "INCIDEX_CA_CERTIFICATE" in first_run(any_desk).err
        any_desk.environment["INCIDEX_CA_CERTIFICATE"] = "ca.pem"
        assert first_run(any_desk).status == 0
