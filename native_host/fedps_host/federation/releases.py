"""Following a server's release: its word table if that differs, then its weights."""

import shutil
import tempfile
from itertools import islice
from pathlib import Path

from fedps_host import __version__
from fedps_host.federation import files
from fedps_host.federation.adoption import (
    RECENT_EXAMPLES,
    Precisions,
    clearly_worse,
    may_rank,
    precisions,
)
from fedps_host.federation.connection import download, printable
from fedps_host.federation.membership import Membership, editing_membership, require_membership
from fedps_host.history.records import Search
from fedps_host.personalizer import Personalizer
from fedps_host.ranking.model import Model
from fedps_protocol.errors import FedpsError
from fedps_protocol.manifest import (
    FROZEN_FILES,
    MANIFEST_FILE,
    WEIGHTS_FILE,
    decode_manifest,
    describe_model,
)
from fedps_protocol.messages import Offer, Release, upgrade_advice, violation
from fedps_protocol.weights import Floats, Weights, decode_weights

MODELS_FOLDER = "server-models"
_TRIAL_SEARCHES = 300


def follow_release(
    personalizer: Personalizer, folder: Path, membership: Membership, offer: Offer
) -> str | None:
    """Returns what was done, or None if this release was seen before."""
    release = offer.release
    with files.lock(folder, "release"):
        ranking = personalizer.weights
        in_use = (ranking.identity, ranking.version) == (release.identity, release.version)
        if require_membership(folder, membership).considered == _verdict(release, in_use):
            return None
        if release.identity == ranking.identity:
            in_use = _adopt_weights(personalizer, membership, release)
        else:
            in_use = _adopt_model(personalizer, folder / MODELS_FOLDER, membership, offer)
        with editing_membership(folder, membership) as edited:
            edited.considered = _verdict(release, in_use)
    if in_use:
        return f"Ranking with model version {release.version}."
    return f"Model version {release.version} did clearly worse on your searches, so it is not used."


def _verdict(release: Release, in_use: bool) -> str:
    """Adopted weights that were lost since, as with a damaged database, are fetched again."""
    return f"{release.weights.sha256} {'adopted' if in_use else 'turned down'}"


def _adopt_weights(personalizer: Personalizer, membership: Membership, release: Release) -> bool:
    model, current = personalizer.model, personalizer.weights
    weights = _download_weights(membership, release, model)
    withdrawn = current.version >= release.version or any(
        first <= current.version <= last for first, last in release.withdrawn
    )
    # Holding the starter weights as a baseline too stops a slow slide, one small step at a time.
    baselines = [model.starter.values] + ([] if withdrawn else [current.values])
    if may_rank(model, weights.values, baselines, personalizer.examples(limit=RECENT_EXAMPLES)):
        personalizer.adopt(weights)
        return True
    if withdrawn:
        personalizer.adopt(None)
    return False


def _adopt_model(
    personalizer: Personalizer, models: Path, membership: Membership, offer: Offer
) -> bool:
    shipped = Model()
    if offer.release.identity == shipped.identity:
        model = shipped
    else:
        model = _download_model(models, membership, offer, shipped)
    weights = _download_weights(membership, offer.release, model)
    with personalizer.database.reading():
        newest = islice(personalizer.history.between(newest_first=True), _TRIAL_SEARCHES)
        searches = [stored.search for stored in newest][::-1]
    baseline = _trial(personalizer.model, personalizer.weights.values, searches)
    try:
        adopted = not clearly_worse(_trial(model, weights.values, searches), baseline)
    except Exception as error:
        raise FedpsError("The server's model does not run.", code="bad_model") from error
    if adopted:
        personalizer.switch_model(None if model is shipped else model.folder)
        personalizer.adopt(weights)
    for unused in set(models.glob("*")) - {personalizer.model.folder}:
        shutil.rmtree(unused, ignore_errors=True)
    return adopted


def _trial(model: Model, values: Floats, searches: list[Search]) -> Precisions:
    """How a model does on these searches, with a profile made for it in memory."""
    trial = Personalizer(None, model)
    trial.import_searches(searches)
    return precisions(model, values, trial.examples(limit=RECENT_EXAMPLES))


def _download_weights(membership: Membership, release: Release, model: Model) -> Weights:
    if release.weights.size > 2 * model.starter.values.nbytes:
        raise violation("the released weights are too large for their model")
    data = download(membership, release.weights)
    weights = decode_weights(data, identity=model.identity, layout=model.manifest.layout)
    return Weights(model.identity, release.version, weights.values)


def _download_model(models: Path, membership: Membership, offer: Offer, shipped: Model) -> Model:
    listed, identity = offer.release.model_files, offer.release.identity
    if listed.keys() == {MANIFEST_FILE, WEIGHTS_FILE, *FROZEN_FILES}:
        contents = {MANIFEST_FILE: download(membership, listed[MANIFEST_FILE])}
        fits = _has_layout_of(shipped, contents[MANIFEST_FILE])
    else:
        fits = False
    if not fits:
        advice = upgrade_advice(client=__version__, server=printable(offer.software))
        raise FedpsError(
            f"This fedps cannot run the server's model, and keeps its own. {advice}",
            code="model_mismatch",
        )
    contents |= {name: download(membership, listed[name]) for name in listed.keys() - contents}
    described = describe_model(contents, shipped.manifest.layout)
    if described.identity != identity or described != decode_manifest(contents[MANIFEST_FILE]):
        raise FedpsError("The server's model does not match its hashes.", code="bad_download")
    models.mkdir(mode=0o700, exist_ok=True)
    shutil.rmtree(models / identity, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(dir=models))
    for name, data in contents.items():
        files.write_private(draft / name, data)
    return Model(draft.rename(models / identity))


def _has_layout_of(model: Model, manifest: bytes) -> bool:
    try:
        return decode_manifest(manifest).layout == model.manifest.layout
    except FedpsError:
        return False
