import json

import numpy as np
import pytest
import pytrec_eval
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fedps_host.history.log_file import read_log
from fedps_host.personalizer import Personalizer
from fedps_training.commands import fedps_train
from fedps_training.evaluation import baselines
from fedps_training.evaluation.metrics import measure, paired_gain
from fedps_training.evaluation.replay import replay, sort_log
from fedps_training.evaluation.sltb import sltb_features
from fedps_training.simulation import Habits, Sources, Web, load_corpus, simulate_user
from tests.support.searches import ago, search, write_log


@pytest.fixture(scope="module")
def log():
    web = Web(load_corpus(Sources()))
    habits = Habits(top_takers=0, patternless=0, hours_between_sittings=(20, 30))
    return sort_log(s for user in range(8) for s in simulate_user(web, habits, user, 30))


def evaluate(*arguments):
    result = CliRunner().invoke(fedps_train, ["evaluate", *map(str, arguments)])
    assert result.exit_code == 0, result.output or result.exception
    return result.stdout


@given(st.permutations(range(12)), st.sets(st.integers(0, 11), min_size=1))
def test_metrics_agree_with_trec_eval(order, clicks):
    judge = pytrec_eval.RelevanceEvaluator(
        {"q": {str(click): 1 for click in clicks}}, {"map", "recip_rank", "P_1"}
    )
    expected = judge.evaluate({"q": {str(r): -float(place) for place, r in enumerate(order)}})["q"]
    assert measure(order, clicks) == pytest.approx(
        (expected["map"], expected["recip_rank"], expected["P_1"])
    )


def test_intervals_resample_users_not_searches():
    differences = np.repeat(np.random.default_rng(0).normal(0, 1, 25), 40)
    by_user = paired_gain(differences, np.repeat(np.arange(25), 40).astype(str))
    assert by_user.high - by_user.low == pytest.approx(2 * 1.96 * differences.std() / 5, rel=0.1)


@settings(max_examples=10)
@given(st.integers(0, 39), st.integers(0, 1))
def test_a_searchs_clicks_change_neither_its_order_nor_an_earlier_one(model, log, changed, click):
    def everything_up_to_it(searches):
        turns = replay(searches, model).turns
        rankers = [baselines.p_click(turns), baselines.clicked_before_first(turns)]
        features = sltb_features(turns)
        return [
            (
                model.score(model.starter.values, turn.example).tolist(),
                features[turn.index].tolist(),
                [orders[turn.index] for orders in rankers],
            )
            for turn in turns[: changed + 1]
        ]

    own = [s for s in log if s.user == log[0].user] + log[-10:]
    own = sort_log(replace(s, user="one") for s in own)
    altered = [replace(s, clicks=[click]) if i >= changed else s for i, s in enumerate(own)]
    assert everything_up_to_it(own) == everything_up_to_it(altered)


def test_training_cannot_see_the_later_halfs_clicks(tmp_path, log):
    def first_scored_order(searches):
        path, orders = write_log(tmp_path / "log", searches), tmp_path / "orders"
        evaluate(path, "--train", "central", "--no-lambdamart", "--orders", orders)
        return next(read_log(orders)).order

    half = len(log) // 2
    clicking = [[*log[:half], *(replace(s, clicks=[i]) for s in log[half:])] for i in (0, 1)]
    assert first_scored_order(clicking[0]) == first_scored_order(clicking[1])


def test_the_orders_written_are_the_hosts_own(tmp_path, model, log):
    orders = tmp_path / "orders.jsonl"
    evaluate(write_log(tmp_path / "log", log[::-1]), "--no-lambdamart", "--orders", orders)
    hosts, expected = {}, []
    for index, one in enumerate(log):
        host = hosts.setdefault(one.user, Personalizer(None, model))
        if index >= len(log) // 2 and one.clicks:
            expected.append(replace(one, order=host.rank(one)))
        host.record(one)
    assert sorted(read_log(orders), key=repr) == sorted(expected, key=repr)


def test_the_report_has_every_ranker_and_a_plot(tmp_path, log):
    path, plot = write_log(tmp_path / "log", log), tmp_path / "gain.png"
    options = ["--ablations", "--personal-start", "word2vec", "--plot", plot]
    rankers = json.loads(evaluate(path, *options, "--json"))["rankers"]
    assert len(rankers) == 9
    peps = rankers["PEPS"]
    assert peps["all"]["gain"]["low"] > 0
    assert rankers["no click features"]["all"]["map"] < peps["all"]["map"]
    parts = peps["clicked_before"]["searches"] + peps["nothing_clicked_before"]["searches"]
    assert parts == peps["all"]["searches"]
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "Nothing clicked before" in evaluate(path, "--no-lambdamart")


def test_p_click_fuses_clicks_under_the_same_query_with_the_engine(model):
    log = [search("q", time=ago(days=1), clicks=[6]), search("q"), search("other")]
    orders = baselines.p_click(replay(log, model).turns)
    assert orders[1] == [0, 1, 2, 6, 3, 4, 5, 7, 8, 9]
    assert orders[2] == list(range(10))


def test_a_log_with_nothing_to_score_says_so(tmp_path):
    path = write_log(tmp_path / "log", [search("q")])
    result = CliRunner().invoke(fedps_train, ["evaluate", str(path)])
    assert result.exit_code == 1 and "no search with a click" in result.stderr


def shipped_figures(shared, name):
    report = evaluate(shared / "logs" / f"{name}.jsonl.gz", "--no-lambdamart", "--json")
    return json.loads(report)["rankers"]["PEPS"]["all"]


def test_the_shipped_weights_help_users_with_lasting_interests(shared):
    assert shipped_figures(shared, "lastfm-tags")["map"] >= 0.605


def test_the_shipped_weights_do_no_clear_harm_to_a_real_engines_lists(shared):
    gain = shipped_figures(shared, "thuir-zh")["gain"]
    assert gain["high"] > 0 and gain["low"] > -0.015
