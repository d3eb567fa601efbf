"""From a Wikipedia dump through word2vec and the server to a joined host's ranking."""

import bz2

import numpy as np
from click.testing import CliRunner

from fedps_host.federation.releases import MODELS_FOLDER
from fedps_host.federation.sync import sync
from fedps_host.history.records import Result
from fedps_host.paths import SHIPPED_MODEL
from fedps_host.ranking.model import Model
from fedps_training.commands import fedps_train
from tests.support.members import member
from tests.support.native_host import NativeHost
from tests.support.searches import ago, as_json, search
from tests.support.server import ServerProcess

# Made-up words, which only vectors trained on the dump can relate.
SUBJECTS = [
    [f"{first}{second}" for first in firsts for second in ("zuq", "vexl", "korv", "wyth", "jaln")]
    for firsts in (("bra", "tul"), ("mif", "gos"), ("pern", "dax"))
]


def write_dump(path):
    rng = np.random.default_rng(0)
    pages = "".join(
        f"<page><title>{number}</title><ns>0</ns><id>{number}</id><revision>"
        f"<text>[[{' '.join(rng.choice(SUBJECTS[number % 3], 60))}]]</text></revision></page>"
        for number in range(600)
    )
    dump = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{pages}</mediawiki>'
    path.write_bytes(bz2.compress(dump.encode()))


def listing(name, words):
    """One result on each subject, with the user's last."""
    return [
        Result(f"https://{name}-{rank}.example/", " ".join(SUBJECTS[subject][words]))
        for rank, subject in enumerate([1, 2, 0])
    ]


def test_a_joined_host_ranks_with_the_servers_word2vec_and_trains_it(tmp_path, home):
    write_dump(tmp_path / "wiki.xml.bz2")
    arguments = ["--wikipedia", tmp_path / "wiki.xml.bz2", "--out", tmp_path / "model"]
    made = CliRunner().invoke(fedps_train, ["vectors", *map(str, arguments), "--epochs", "20"])
    assert made.exit_code == 0, made.output
    history = [
        search(SUBJECTS[0][day % 5], time=ago(days=day), results=listing(day, slice(5)), clicks=[2])
        for day in range(1, 13)
    ]
    probe = search("anything", results=listing("new", slice(5, 10)))
    with (
        ServerProcess(tmp_path / "server", "--model", tmp_path / "model", "--cohort", 1) as server,
        NativeHost(home) as host,
    ):
        personalizer = member(home, server, history)
        assert host.call("search.rank", search=as_json(probe))["order"][0] != 2
        report = sync(personalizer, wait=60)
        assert (report.contributed, report.model_version) == (True, 1)
        assert personalizer.weights.identity == Model(tmp_path / "model").identity
        assert host.call("search.rank", search=as_json(probe))["order"][0] == 2

        personalizer.forget_all()
        server.stop()
        server.options = ("--model", SHIPPED_MODEL)
        server.start()
        assert sync(personalizer, wait=0).model_version == 2
        assert personalizer.model.folder == SHIPPED_MODEL
        assert not list((home / MODELS_FOLDER).iterdir())
