"""Graft talks TLS with OpenSSL, and only to a server that it has reason to trust."""

import ssl
import subprocess

from support import ScratchTest


class TlsTest(ScratchTest):
    def test_a_server_is_refused_until_its_authority_is_named(self):
        key, certificate = self.root / "key.pem", self.root / "certificate.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate,
                        "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"], check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        self.env |= {"DEEPSEEK_BASE_URL": self.serve_echo(tls), "DEEPSEEK_API_KEY": "typed-key"}
        self.assertEqual(self.graft("run", "Hello").stderr.count("is not trusted"), 1)
        self.env["SSL_CERT_FILE"] = str(certificate)
        self.assertEqual(self.graft("run", "Hello").stdout, "Bearer typed-key\n")
        self.env |= {"http_proxy": self.env["DEEPSEEK_BASE_URL"], "DEEPSEEK_BASE_URL": "http://models.invalid"}
        self.assertEqual(self.graft("run", "Hello").stdout, "Bearer typed-key\n")
        self.env["SSL_CERT_FILE"] = str(self.root / "absent.pem")
        self.assertEqual(self.graft("run", "Hello").stderr.count("absent.pem"), 1)
