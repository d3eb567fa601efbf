"""Kills, crowds and damage. FEDPS_KILLS sets how many times the host is killed."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from fedps_host.paths import SHIPPED_MODEL
from fedps_host.personalizer import Personalizer
from fedps_host.storage.database import DATABASE_FILE
from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import Weights
from tests.support.native_host import NativeHost, fedps
from tests.support.searches import ago, as_json, search, write_log

KILLS = int(os.environ.get("FEDPS_KILLS", 16))
BATCH = 20

# Repeats one kind of change for ever, and prints the number of each once it is done.
CHANGER = f"""
import itertools, pathlib, sys
from fedps_host.personalizer import Personalizer
from fedps_protocol.weights import Weights
from tests.support.searches import ago, search
user, kind = Personalizer(pathlib.Path(sys.argv[1])), sys.argv[2]
for step in itertools.count(1):
    if kind == "adopt":
        user.adopt(Weights(user.model.identity, step, user.model.starter.values + step))
    else:
        user.import_searches(
            search(f"batch{{step}}", id=f"{{step}}-{{i}}", time=ago(days=i + 1), clicks=[i % 10])
            for i in range({BATCH})
        )
        if kind == "forget":
            user.forget(user.history.numbers())
    print(step, flush=True)
"""


def assert_sound(folder, model):
    """The file is intact, and the profile is exactly what its history teaches."""
    survivor, fresh = Personalizer(folder, model), Personalizer(None, model)
    assert survivor.database.value("PRAGMA integrity_check") == "ok"
    searches = [stored.search for stored in survivor.history.between()]
    fresh.import_searches(searches)
    for table in ("sightings", "lessons_by_time"):
        assert (
            len({p.database.value(f"SELECT count(*) FROM {table}") for p in (survivor, fresh)}) == 1
        )
    probe = search("batch1")
    assert survivor.example(probe).features.tolist() == fresh.example(probe).features.tolist()
    return survivor, searches


@pytest.mark.parametrize("seed", range(KILLS // 4))
def test_a_killed_host_keeps_every_search_it_acknowledged(home, model, seed):
    acknowledged = {}
    with suppress(BrokenPipeError), NativeHost(home) as host:
        host.call("host.hello")
        threading.Timer(random.Random(seed).uniform(0, 0.15), host.process.kill).start()
        for step in range(100_000):
            number, clicks = step // 2, [3, 5][: step % 2 + 1]
            one = search("batch1", id=str(number), time=ago(hours=number + 1), clicks=clicks)
            host.send("search.record", search=as_json(one))
            if not host.receive():
                break
            acknowledged[one.id] = clicks
    held = {one.id: one.clicks for one in assert_sound(home, model)[1]}
    assert all(held[name][: len(clicks)] == clicks for name, clicks in acknowledged.items())


@pytest.mark.parametrize("kind", ["import", "forget", "adopt"])
@pytest.mark.parametrize("seed", range(KILLS // 4))
def test_a_change_cut_short_is_applied_whole_or_not_at_all(home, model, request, kind, seed):
    command = [sys.executable, "-c", CHANGER, home, kind]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=request.config.rootpath) as process:
        first = process.stdout.readline()
        time.sleep(random.Random(f"{kind}{seed}").uniform(0, 0.1))
        process.kill()
        done = int((first + process.stdout.read()).split()[-1])
    survivor, searches = assert_sound(home, model)
    if kind == "adopt":
        weights = survivor.weights
        assert weights.version in (done, done + 1)
        assert weights.values.tolist() == (model.starter.values + weights.version).tolist()
    elif kind == "import":
        assert len(searches) in (done * BATCH, (done + 1) * BATCH)
    else:
        assert [one.query for one in searches] in ([], [f"batch{done + 1}"] * BATCH)


def test_three_hosts_and_the_command_line_share_one_database(tmp_path, home, model):
    def browse(name):
        with NativeHost(home) as host:
            for number in range(30):
                when = ago(hours=number + 1, seconds=name)
                one = as_json(search("batch1", id=f"{name}-{number}", time=when, clicks=[name]))
                host.call("search.rank", search=one)
                host.call("search.record", search=one)

    imported = [search(f"from the file {i % 2}", time=ago(days=i + 9)) for i in range(100)]
    with ThreadPoolExecutor() as pool:
        hosts = pool.map(browse, range(3))
        fedps("history", "import", write_log(tmp_path / "log.jsonl", imported))
        fedps("history", "forget", "--matching", "from the file 1")
        list(hosts)
    assert len(assert_sound(home, model)[1]) == 3 * 30 + 50


def test_a_full_disk_is_named_and_ranking_goes_on(home, model):
    with NativeHost(home, wrapper=["prlimit", "--fsize=600000"]) as host:
        for acknowledged in range(1000):
            one = search("batch1", time=ago(days=acknowledged + 1), clicks=[6])
            host.send("search.record", search=as_json(one))
            if "error" in (reply := host.receive()):
                break
        assert reply["error"]["code"] == "storage" and DATABASE_FILE in reply["error"]["message"]
        assert host.call("search.rank", search=as_json(search("batch1")))["order"][0] == 6
    assert len(assert_sound(home, model)[1]) == acknowledged > 1


def test_a_read_only_folder_is_named(home):
    home.mkdir(mode=0o500)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    with NativeHost(home, wrapper=as_a_user) as host:
        host.send("search.record", search=as_json(search("q")))
        error = host.receive()["error"]
        assert error["code"] == "storage" and str(home) in error["message"]
        home.chmod(0o700)
        host.call("search.record", search=as_json(search("q")))


@pytest.mark.parametrize("years", [-40, 40])
def test_searches_recorded_while_the_clock_was_wrong_do_no_harm(personalizer, years):
    for days in (1, 2):
        personalizer.record(search("q", time=ago(days=days), clicks=[6]))
        personalizer.record(search("q", time=ago(days=365 * years + days), clicks=[3]))
    assert personalizer.rank(search("q"))[0] == 6
    assert personalizer.history.count() == 4


@pytest.mark.parametrize("offset", [0, 4096])
def test_a_damaged_database_is_set_aside_untouched(personalizer, home, offset):
    personalizer.record(search("q", clicks=[1]))
    personalizer.database.close()
    with (home / DATABASE_FILE).open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 8192)
    damaged = (home / DATABASE_FILE).read_bytes()
    with NativeHost(home) as host:
        host.send("search.rank", search=as_json(search("q")))
        assert host.receive()["error"]["code"] == "damaged_data"
        host.call("search.record", search=as_json(search("afterwards")))
        (kept,) = home.glob("damaged-*.sqlite3")
        assert str(kept) in host.call("host.hello")["notices"][0]
    assert kept.read_bytes() == damaged
    fedps("history", "forget", "--matching", "afterwards")
    assert not kept.exists()


def test_damaged_weights_give_way_to_the_starter_weights(personalizer, home, model):
    personalizer.adopt(Weights(model.identity, 7, model.starter.values))
    stored = personalizer.database.state("weights")
    personalizer.database.set_state("weights", stored[:500] + b"!!!!" + stored[504:])
    status = json.loads(fedps("status", "--json").stdout)
    assert status["model_version"] == 0 and "damaged" in status["notices"][0]


def test_a_model_folder_that_goes_missing_gives_way_to_the_shipped_one(tmp_path, personalizer):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    personalizer.switch_model(folder)
    shutil.rmtree(folder)
    assert "shipped model" in json.loads(fedps("status", "--json").stdout)["notices"][0]


def test_data_from_a_newer_version_is_refused_untouched(home, model):
    home.mkdir()
    with closing(sqlite3.connect(home / DATABASE_FILE)) as newer:
        newer.execute("PRAGMA user_version = 999")
    before = (home / DATABASE_FILE).read_bytes()
    with pytest.raises(FedpsError, match="newer fedps"):
        Personalizer(home, model).record(search("q"))
    assert [file.read_bytes() for file in home.iterdir()] == [before]
