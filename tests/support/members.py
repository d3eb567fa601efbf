"""Data folders that have joined a server, and histories for them to train on."""

import numpy as np

from fedps_host.federation.joining import join
from fedps_host.personalizer import Personalizer
from fedps_protocol.weights import Weights
from fedps_server.storage import versions
from tests.support.searches import ago, search


def habit(name="topic", count=12, *, rank=7, days_ago=400):
    """Searches by someone who always opens the result at `rank`, as no starter model expects."""
    return [
        search(f"{name} {number}", time=ago(days=days_ago - number), clicks=[rank])
        for number in range(count)
    ]


def member(folder, server, searches=(), *, url=None, **options):
    personalizer = Personalizer(folder)
    personalizer.import_searches(searches)
    join(folder, url or server.url, server.invite(), **{"earlier_history": True, **options})
    return personalizer


def publish(server, values):
    """Release these weights, as if a step had made them."""
    with server.database() as database, database.transaction():
        identity = versions.latest(database).identity
        version = versions.add_version(database, identity, np.asarray(values, np.float32), 0)
        versions.release(database, version, 0)
    return Weights(identity, version, values)
