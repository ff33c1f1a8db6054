"""A throw-away certificate for a stand-in on loopback."""
import pathlib
import shutil
import ssl
import subprocess
import unittest


def server_context(folder: pathlib.Path) -> tuple[ssl.SSLContext, pathlib.Path]:
    """The server's side, and the file that a client must trust."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = ("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=stand-in"
               " -addext subjectAltName=IP:127.0.0.1")
    if not shutil.which("openssl"):
        raise unittest.SkipTest("needs openssl")
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate
