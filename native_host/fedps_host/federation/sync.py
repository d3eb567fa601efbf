"""One sync: follow the server's release, then take part in one step if eligible."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from fedps_host.federation.connection import Session, StepEndedError, open_session, printable
from fedps_host.federation.ledger import editing_ledger, read_ledger
from fedps_host.federation.membership import Membership, editing_membership, require_membership
from fedps_host.federation.participation import MOST_EXAMPLES, contribute, reason_to_stay_out
from fedps_host.federation.releases import follow_release
from fedps_host.history.store import EARLIEST
from fedps_host.personalizer import Personalizer
from fedps_host.ranking.example import Example
from fedps_protocol.contribution import privatize, step_grid
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import (
    Apply,
    Data,
    Decline,
    Delivery,
    Offer,
    Outcome,
    Plan,
    Roster,
    Survivors,
    violation,
)
from fedps_protocol.secure_sum.member import Member
from fedps_protocol.weights import decode_weights


class SyncReport(msgspec.Struct):
    model_version: int
    contributed: bool
    """Whether an upload went into a step that the server applied."""
    notes: list[str]
    next_sync_seconds: float


def sync(personalizer: Personalizer, *, wait: float | None) -> SyncReport:
    """Wait `wait` seconds for a cohort or, for None, pace uploads and wait as the server says."""
    folder = personalizer.database.folder
    assert folder is not None
    membership = require_membership(folder)
    try:
        report = _Sync(personalizer, folder, membership).run(wait)
    except FedpsError as error:
        with suppress(FedpsError), editing_membership(folder, membership) as edited:
            edited.note, edited.failures = str(error), edited.failures + 1
        raise
    with editing_membership(folder, membership) as edited:
        edited.note, edited.failures, edited.last_sync = " ".join(report.notes), 0, time.time()
    return report


class _Sync:
    def __init__(self, personalizer: Personalizer, folder: Path, membership: Membership) -> None:
        self._personalizer, self._folder, self._membership = personalizer, folder, membership
        self._notes: list[str] = []

    def run(self, wait: float | None) -> SyncReport:
        began, outcome = time.monotonic(), None
        offer = self._follow_release()
        if (reason := self._reason_to_stay_out(offer, paced=wait is None)) is not None:
            self._notes.append(reason)
            if offer.terms and offer.terms.in_round:
                self._decline(Decline("not_now"))
        else:
            outcome = self._apply(offer, offer.check_in_seconds if wait is None else wait)
        if outcome and outcome.applied:
            offer, began = self._follow_release(), time.monotonic()
        remaining = offer.check_in_seconds - (time.monotonic() - began)
        version, contributed = self._personalizer.weights.version, bool(outcome and outcome.applied)
        return SyncReport(version, contributed, self._notes, max(remaining, 0))

    def _follow_release(self) -> Offer:
        with open_session(self._membership) as session:
            offer = session.check_in()
        try:
            note = follow_release(self._personalizer, self._folder, self._membership, offer)
        except FedpsError as error:
            if error.code == "model_mismatch":
                self._decline(Decline("model_mismatch"))
            raise
        self._notes += [note] if note else []
        return offer

    def _reason_to_stay_out(self, offer: Offer, *, paced: bool) -> str | None:
        if (terms := offer.terms) is None:
            return f"No step is open to this computer. {printable(offer.activity)}."
        if offer.release.identity != self._personalizer.model.identity:
            return "The server trains a model that this computer does not use."
        examples = len(self._examples(terms.data, min(terms.min_examples, MOST_EXAMPLES)))
        ledger, budget = read_ledger(self._folder), self._membership.budget
        return reason_to_stay_out(
            terms, examples, ledger, budget=budget, paced=paced, now=time.time()
        )

    def _decline(self, decline: Decline) -> None:
        with open_session(self._membership) as session:
            session.check_in()
            session.ask(decline, Outcome)

    def _apply(self, offer: Offer, wait: float) -> Outcome:
        with open_session(self._membership) as session:
            session.check_in()
            try:
                plan = session.ask(Apply(offer.release.identity, wait), Plan, wait=wait)
            except StepEndedError as ended:
                self._notes.append(f"No step ran. {printable(ended.outcome.message)}.")
                return Outcome(False, "")
            outcome = self._take_part(session, plan)
        lead = f"Took part in a step with a cohort of {plan.step.cohort}."
        self._notes.append(f"{lead} {printable(outcome.message)}")
        return outcome

    def _take_part(self, session: Session, plan: Plan) -> Outcome:
        step, model = plan.step, self._personalizer.model
        layout, wait = model.manifest.layout, 2 * step.deadline_seconds
        named = hashlib.sha256(plan.weights).hexdigest(), model.identity
        if named != (step.weights_sha256, step.identity):
            raise violation("the step's weights are not those that it names")
        values = decode_weights(plan.weights, identity=model.identity, layout=layout).values
        # Read only now, so that nothing forgotten during the wait is trained on.
        examples = self._examples(step.data, MOST_EXAMPLES)
        contribution = contribute(model, values, examples, step, np.random.default_rng())
        grid = step_grid(step, layout)
        noised = privatize(contribution, step, grid, os.urandom)
        member = Member(step, plan.position, grid)
        try:
            roster = session.ask(member.keys(), Roster, wait=wait)
            delivery = session.ask(member.share(roster), Delivery, wait=wait)
            upload = member.upload(delivery, noised)
            membership = require_membership(self._folder, self._membership)
            with editing_ledger(self._folder) as ledger:
                ledger.charge(
                    step,
                    server=membership.server,
                    upload_bytes=len(upload.masked),
                    budget=membership.budget,
                    now=time.time(),
                )
            survivors = session.ask(upload, Survivors, wait=wait)
            outcome = session.ask(member.reveal(survivors), Outcome, wait=wait)
        except StepEndedError as ended:
            outcome = Outcome(False, ended.outcome.message)
        with editing_ledger(self._folder) as ledger:
            ledger.settle(step, applied=outcome.applied)
        if outcome.applied and examples:
            with editing_membership(self._folder, self._membership) as edited:
                edited.new_from = min(examples[-1].time + 1, round(1000 * time.time()))
        return outcome

    def _examples(self, data: Data, limit: int) -> list[Example]:
        membership = require_membership(self._folder, self._membership)
        starts = [membership.history_from, membership.new_from if data == "new" else None]
        since = max((start for start in starts if start is not None), default=EARLIEST)
        return self._personalizer.examples(since=since, limit=limit)
