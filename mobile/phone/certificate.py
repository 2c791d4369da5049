"""The server's certificate. It is kept, so that a phone which has accepted it need not be warned again.

iOS will fully trust only an authority. So one is made to sign this certificate, and its key is then thrown
away: a phone that installs it trusts these addresses and can be made to trust nothing else.
"""

import os
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from referee.errors import RefereeError
from referee.store.drafts import Draft

_LASTS = timedelta(days=800)  # iOS refuses more than 825
_MOST_HOSTS = 8


class Certificate:
    def __init__(self, folder: Path, host: str) -> None:
        self.path = folder / "phone.pem"  # the key, the certificate and its authority
        try:
            names = self._covered()
            if _name(host) not in names:
                self._write(_make([*names, _name(host)][-_MOST_HOSTS:]))
            self.path.chmod(0o600)
            self.context = self._context()
            self.authority = x509.load_pem_x509_certificates(self.path.read_bytes())[1].public_bytes(Encoding.DER)
        except OSError as error:
            cause = error.strerror or error
            raise RefereeError(
                f"Phones cannot join, because a certificate cannot be kept beside the saved matches ({cause}).",
                in_terminal=f"Cannot keep a certificate in {folder} ({cause}). Check its permissions.",
            ) from None

    def _context(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self.path)
        return context

    def _covered(self) -> list[x509.GeneralName]:
        """None, if it is missing, damaged or about to expire."""
        with suppress(FileNotFoundError, ValueError, ssl.SSLError, x509.ExtensionNotFound):
            own, _ = x509.load_pem_x509_certificates(self.path.read_bytes())
            self._context()
            if own.not_valid_before_utc < datetime.now(UTC) < own.not_valid_after_utc - timedelta(days=2):
                return list(own.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        return []

    def _write(self, pem: bytes) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with Draft(self.path) as draft:
            draft.path.touch(0o600)  # readable by its owner alone, from the start
            draft.path.write_bytes(pem)
            draft.replace()


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _make(names: list[x509.GeneralName]) -> bytes:
    authority_key, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    issuer = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"Spit Referee {os.urandom(3).hex()}")])

    def signed(subject: x509.Name, own: ec.EllipticCurvePrivateKey, *extensions: x509.ExtensionType) -> bytes:
        since, public = datetime.now(UTC) - timedelta(days=1), own.public_key()
        made = x509.CertificateBuilder(issuer, subject, public, x509.random_serial_number(), since, since + _LASTS)
        for extension in (*extensions, x509.SubjectKeyIdentifier.from_public_key(public)):
            made = made.add_extension(extension, isinstance(extension, x509.BasicConstraints | x509.KeyUsage))
        return made.sign(authority_key, hashes.SHA256()).public_bytes(Encoding.PEM)

    signs_certificates = x509.KeyUsage(False, False, False, False, False, True, False, False, False)
    own = signed(
        x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Spit Referee")]),
        key,
        x509.BasicConstraints(ca=False, path_length=None),
        x509.SubjectAlternativeName(names),
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key()),
    )
    authority = signed(issuer, authority_key, x509.BasicConstraints(ca=True, path_length=0), signs_certificates)
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + own + authority
