"""What the security plugin needs: one user, and a certificate for the node's own transport."""

import json
from datetime import UTC, datetime
from typing import Any

import bcrypt
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def security_files(username: str, password: str) -> dict[str, str]:
    """The files, by their path in the config folder. The plugin's demo users are not among them."""
    # The password is random and long, so a slow hash would add only delay.
    hashed = bcrypt.hashpw(password.encode(), bcrypt.gensalt(rounds=4)).decode()
    basic = {
        "http_enabled": True,
        "order": 0,
        "http_authenticator": {"type": "basic", "challenge": True},
        "authentication_backend": {"type": "internal"},
    }
    sections: dict[str, dict[str, Any]] = {
        "config": {"config": {"dynamic": {"authc": {"basic": basic}}}},
        "internal_users": {username: {"hash": hashed, "reserved": True}},
        "roles_mapping": {"all_access": {"users": [username]}},
        "roles": {},
        "action_groups": {},
        "tenants": {},
        "nodes_dn": {},
        "allowlist": {"config": {"enabled": False}},
    }
    return _certificate_files() | {
        f"opensearch-security/{name}.yml": json.dumps(
            {"_meta": {"type": name.replace("_", ""), "config_version": 2}, **entries}
        )
        for name, entries in sections.items()
    }


def _certificate_files() -> dict[str, str]:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=incidex")
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2000, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(2200, 1, 1, tzinfo=UTC),
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return {"node.pem": certificate.public_bytes(pem).decode(), "node.key": private.decode()}
