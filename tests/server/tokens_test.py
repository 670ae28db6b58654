"""Which keys and tokens the daemon takes, and what ends with a token."""

import base64
import signal
import time

import grpc
import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from access_test import ADMIN, SECRET, AccessTest, token
from api import SERVICE, Client, Code, Publisher, selection, v1
from harness import ME, tracking, wait_until


class KeysTest(AccessTest):
    def test_a_public_key_in_any_form_is_never_a_secret(self):
        key = rsa.generate_private_key(65537, 2048).public_key()
        curve = ec.generate_private_key(ec.SECP256R1()).public_key()
        der = key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        pem = key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        ssh = curve.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)
        jwk = jwt.algorithms.RSAAlgorithm.to_jwk(key)
        point = curve.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        for content, form in (
            (jwk.encode(), "JWK"),
            (f'{{"keys": [{jwk}]}}'.encode("utf-16"), "JWK"),
            (der, "DER"),
            (key.public_bytes(Encoding.DER, PublicFormat.PKCS1), "DER"),
            (base64.encodebytes(der), "base64 DER"),
            (base64.urlsafe_b64encode(der).rstrip(b"="), "base64 DER"),
            (der.hex().encode(), "hex DER"),
            (base64.b64encode(pem), "base64 PEM"),
            (ssh + b" ann@example\n", "SSH"),
            (ssh.split()[1], "base64 SSH"),
            (point.hex().encode(), "hex curve point"),
        ):
            with self.subTest(form):
                self.key.write_bytes(content)
                self.assert_does_not_start(self.daemon("--token-key", self.key), f"as {form},")

    def test_secrets_in_the_usual_forms_are_taken_and_each_keys_algorithm_is_logged(self):
        random = bytes(range(100, 148))
        files = {
            "raw": random,
            "hex": random.hex().encode(),
            "base64": base64.b64encode(random),
            "pem": ec.generate_private_key(ec.SECP256R1())
            .public_key()
            .public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo),
        }
        for name, content in files.items():
            (self.files / name).write_bytes(content)
        self.guard(*(f"--token-key={self.files / name}" for name in files))
        self.assertIn("pem is an ES256 public key", self.server.log())
        for name in ("raw", "hex", "base64"):
            self.assertIn(f"{name} is an HS256 secret", self.server.log())
            self.server.client(token(key=files[name])).ListRigs()

    def test_a_config_file_with_cr_line_ends_keeps_its_token_key(self):
        (self.files / "config").write_bytes(f"# Access\rtoken-key = {self.key}\r".encode())
        daemon = self.daemon("--config", self.files / "config").start()
        with self.refused(Code.UNAUTHENTICATED):
            daemon.client().ListRigs()
        daemon.client(token()).ListRigs()


class ClaimsTest(AccessTest):
    def test_a_token_for_another_service_or_extension_is_refused(self):
        self.guard("--token-audience", "motion")
        for audience in ("motion", ["chat", "motion"]):
            self.server.client(token(aud=audience)).ListRigs()
        for audience in ("chat", ["chat"], [], None, 7):
            with self.refused(Code.UNAUTHENTICATED, "--token-audience"):
                self.server.client(token(aud=audience)).ListRigs()
        claims = jwt.decode(token(), SECRET, ["HS256"])
        with self.refused(Code.UNAUTHENTICATED, "crit"):
            self.server.client(jwt.encode(claims, SECRET, headers={"crit": ["x"]})).ListRigs()

    def test_a_fresh_token_passes_though_its_makers_clock_is_ahead(self):
        self.guard()
        for start in (time.time(), time.time() + 30.5):
            self.server.client(token(nbf=start, iat=start, exp=start + 600.25)).ListRigs()

    def test_a_stream_that_is_not_read_ends_with_its_token(self):
        self.guard()
        # Without the probe, the client's window stays small and soon stalls the daemon's writes.
        stalled = Client(self.server.address, options=[("grpc.http2.bdp_probe", 0)])
        self.addCleanup(stalled.channel.close)
        watch = stalled.channel.unary_stream(f"/{SERVICE.full_name}/WatchPoses")(
            v1.WatchPosesRequest(selection=selection(ME)).SerializeToString(),
            metadata=[("authorization", f"Bearer {token('bob')}")],
        )
        next(watch)
        face = {"expressions": [{"name": f"{index:064}"} for index in range(256)]}
        publisher, admin = Publisher(self.ann), self.server.client(ADMIN)
        for step in range(1, 100):
            publisher.send({ME: tracking(step, game=face)})
        self.assertGreater(admin.GetStatus().frames_dropped, 50)

        self.deny_list.write_text("bob")
        self.server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: admin.GetStatus().subscribers == 0)
        with self.assertRaises(grpc.RpcError):
            list(watch)
