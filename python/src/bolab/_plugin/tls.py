"""Mutual TLS on a loopback port, which stands in for a Unix socket on Windows."""

import base64
import ssl
from contextlib import suppress
from datetime import datetime, timedelta, timezone

import grpc
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


def listen(server: grpc.Server, client: str, first_port: int, last_port: int) -> str:
    """Admits only the client with that certificate, and returns the handshake from its network onwards."""
    key, certificate = new_identity()
    credentials = grpc.ssl_server_credentials([(key, certificate)], client.encode(), require_client_auth=True)
    shown = base64.b64encode(ssl.PEM_cert_to_DER_cert(certificate.decode())).decode().rstrip("=")
    for port in range(first_port, last_port + 1):
        with suppress(RuntimeError):  # the port is taken
            return f"tcp|127.0.0.1:{server.add_secure_port(f'127.0.0.1:{port}', credentials)}|grpc|{shown}"
    raise OSError(f"no port from {first_port} to {last_port} is free")


def new_identity() -> tuple[bytes, bytes]:
    """Returns a key and its self-signed certificate for localhost, in PEM."""
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")]), datetime.now(timezone.utc)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(hours=1))
        .not_valid_after(now + timedelta(days=365))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), certificate.public_bytes(Encoding.PEM)
