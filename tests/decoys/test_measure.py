import json
from random import Random

import pytest
from click.testing import CliRunner

from fedps_host.decoys.language import MARKERS_FILE
from fedps_training.commands.decoys import decoy_markers, decoys
from fedps_training.decoys.attacker import Attacker, folds_by_person
from fedps_training.decoys.headlines import headline
from fedps_training.decoys.traffic import Burst, Traffic
from tests.support.searches import ago, search, write_log


def attack(model, *, real_text=None, real_place=None):
    """On bursts of four headlines, in which the real one differs only as the arguments say."""
    chance, bursts = Random(0), []
    for index in range(300):
        texts = [headline("en", chance) for _ in range(4)]
        real = chance.randrange(4) if real_place is None else real_place
        texts[real] = real_text(index // 20, texts[real]) if real_text else texts[real]
        bursts.append(Burst(index // 20, index, "en", texts, [0, 30, 60, 90], real, None))
    traffic = Traffic(bursts, model.lexicon)
    scores = Attacker(traffic).attack(folds_by_person(traffic))
    return {name: traffic.hits(part).mean() for name, part in scores._asdict().items()}


def test_the_attacker_can_only_guess_when_nothing_differs(model):
    assert all(share == pytest.approx(0.25, abs=0.08) for share in attack(model).values())


@pytest.mark.parametrize(
    "clue, difference",
    [
        ("text", {"real_text": lambda _, text: f"{text} recipe"}),
        ("structure", {"real_text": lambda person, _: headline("en", Random(person))}),
        ("timing", {"real_place": 0}),
    ],
)
def test_the_attacker_finds_each_kind_of_difference(model, clue, difference):
    shares = attack(model, **difference)
    assert shares[clue] > 0.95 and shares["together"] > 0.95


def test_the_command_reports_on_a_log(tmp_path):
    chance = Random(0)
    subjects = [[headline("en", chance).split()[-1] for _ in range(6)] for _ in range(6)]
    searches = [
        search(query, user=user, time=ago(hours=-hour), results=[])
        for user, own in enumerate(subjects)
        for hour, query in enumerate([*chance.choices(own, k=24), "погода"])
    ]
    log = write_log(tmp_path / "log.jsonl", searches)
    report = json.loads(CliRunner().invoke(decoys, [str(log), "--json"]).stdout)[str(log)]
    assert (report["people"], report["queries"], report["chance"]) == (6, 150, 0.25)
    assert report["without_decoys"] >= 6
    assert report["fedps"]["structure"] < report["headlines"]["structure"] - 0.2
    assert report["fedps"]["interests"] < report["headlines"]["interests"]
    assert (report["unhidden"]["clicks"], report["unhidden"]["typed_at_engine"]) == (0.25, 1)


def test_too_few_queries_are_refused(tmp_path):
    (file := tmp_path / "queries.txt").write_text("\ufeffbanana bread\r\n\r\ntax refund\r\n")
    assert "125 queries" in str(CliRunner().invoke(decoys, [str(file)]).exception)


def test_the_shipped_markers_are_what_the_command_builds(tmp_path):
    CliRunner().invoke(decoy_markers, ["--output", str(tmp_path / "markers.txt")])
    assert (tmp_path / "markers.txt").read_bytes() == MARKERS_FILE.read_bytes()
