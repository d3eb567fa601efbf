import io
import json
import zipfile

import numpy as np
import pytest

from fedps_host.controls.arrangement import arrange
from fedps_host.controls.backup import Restored, restore_backup, write_backup
from fedps_host.controls.interests import remove_interests
from fedps_host.controls.rules import Rule, Rules
from fedps_host.controls.settings import change_settings
from fedps_host.imports.files import BACKUP_MEMBER
from fedps_protocol.errors import FedpsError
from fedps_protocol.weights import Weights
from tests.support.histories import BREAD, CATS, JAGUAR, scores, topic_searches
from tests.support.searches import search
from tests.support.takeout import as_zip

PROBES = [search("jaguar", results=JAGUAR), *topic_searches(BREAD, 1)]


def untracked(searches, _):
    return searches


def restore(personalizer, data):
    return restore_backup(personalizer, io.BytesIO(data), "backup", untracked)


@pytest.fixture
def backup(personalizer):
    personalizer.import_searches([*topic_searches(CATS), *topic_searches(BREAD)])
    remove_interests(personalizer, [["bread", "baking"]])
    Rules(personalizer.database).add([Rule("used.example", "block"), Rule("league.example", "pin")])
    change_settings(
        personalizer.settings, {"strength": 1.5, "never_words": ["tiger"], "retention_days": 9000}
    )
    starter = personalizer.weights
    personalizer.adopt(Weights(starter.identity, 7, starter.values * np.float32(0.9)))
    write_backup(personalizer, file := io.BytesIO(), untracked)
    return file.getvalue()


def test_a_restore_reproduces_the_rankings(personalizer, backup, profile_of):
    other = profile_of([])
    assert restore(other, backup) == Restored(16, 0, 0, rules=2)
    assert scores(other, PROBES) == scores(personalizer, PROBES)
    assert [arrange(other, p) for p in PROBES] == [arrange(personalizer, p) for p in PROBES]
    assert other.settings.get() == personalizer.settings.get()
    assert restore(other, backup) == Restored(0, 16, 0, rules=0)


def test_a_restore_merges_and_this_computer_s_choices_stand(backup, profile_of):
    other = profile_of([search("own")])
    Rules(other.database).add([Rule("used.example", "raise")])
    change_settings(other.settings, {"strength": 0.5, "never_words": ["own"]})
    restore(other, backup)
    assert other.history.count() == 17
    assert {rule.action for rule in Rules(other.database).listed()} == {"raise", "pin"}
    merged = other.settings.get()
    assert (merged.strength, merged.never_words) == (0.5, ("own", "tiger"))
    assert merged.retention_days is None
    assert other.removed_interests.get() == (("bread", "baking"),)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer fedps"),
        ({"rules": [{"pattern": "no site", "action": "pin"}]}, "not a site"),
        ({"weights": "AAAA"}, "weights"),
        ({"settings": {"strength": 9}}, "damaged"),
    ],
)
def test_a_bad_backup_changes_nothing(backup, profile_of, change, message):
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[BACKUP_MEMBER] = json.dumps(json.loads(members[BACKUP_MEMBER]) | change)
    other = profile_of([])
    with pytest.raises(FedpsError, match=message):
        restore(other, as_zip(members))
    assert other.history.count() == Rules(other.database).count() == 0
    assert other.removed_interests.get() == other.settings.get().never_words == ()
