import os
import shutil
import socket
import ssl
import subprocess
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest
import trustme

from fedps_host.federation.connection import open_session
from fedps_host.federation.membership import read_membership
from fedps_host.federation.sync import sync
from fedps_protocol.errors import FedpsError
from tests.support.members import habit, member
from tests.support.server import ServerProcess, eventually


@pytest.fixture
def authority(tmp_path):
    """The certificate of an authority that signed fullchain.pem, which privkey.pem goes with."""
    issuer = trustme.CA()
    issued = issuer.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "fullchain.pem")
    issued.private_key_pem.write_to_path(tmp_path / "privkey.pem")
    return issuer.cert_pem.bytes().decode()


@contextmanager
def nginx(folder, upstream_port):
    """The shipped configuration, moved to loopback and to this folder."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "nginx is not installed"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    for shipped, here in [
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("127.0.0.1:8765", f"127.0.0.1:{upstream_port}"),
        ("/etc/letsencrypt/live/fedps.example.org", str(folder)),
        ("/var/cache", str(folder)),
    ]:
        site = site.replace(shipped, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind}; " for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"{'user root;' if os.geteuid() == 0 else ''} http {{ access_log off; {scratch}\n{site}}}"
    )
    process = subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"])
    try:
        eventually((folder / "nginx.pid").exists)
        yield port
    finally:
        process.kill()
        process.wait()


def test_a_step_through_nginx_with_tls_and_cached_downloads(tmp_path, home, authority):
    with (
        ServerProcess(tmp_path / "server", "--cohort", 1) as server,
        nginx(tmp_path, server.port) as port,
    ):
        url = f"https://127.0.0.1:{port}"
        personalizer = member(home, server, habit(), url=url, authority=authority)
        assert sync(personalizer, wait=60).model_version == 1
        with open_session(read_membership(home)) as session:
            weights = session.check_in().release.weights
        tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cadata=authority))
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), tls)
        assert opener.open(f"{url}/files/{weights.sha256}/0").headers["X-Cache"] == "HIT"
        with pytest.raises(urllib.error.HTTPError, match="401"):
            opener.open(f"{url}/status")


def test_the_server_speaks_tls_itself_and_an_unknown_certificate_is_refused(
    tmp_path, home, authority
):
    settings = '[network]\ntls_certificate = "../fullchain.pem"\ntls_key = "../privkey.pem"'
    with ServerProcess(tmp_path / "server", "--cohort", 1, settings=settings) as server:
        with pytest.raises(FedpsError, match="CERTIFICATE_VERIFY_FAILED"):
            member(home, server)
        assert sync(member(home, server, habit(), authority=authority), wait=60).model_version == 1
