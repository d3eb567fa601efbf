"""The operator's settings, with their defaults and bounds. docs/server.md explains each."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from fedps_protocol.accountant import DEFAULT_EPSILON
from fedps_protocol.errors import FedpsError
from fedps_protocol.messages import CohortSize, Count, Epochs, Neighbours, Positive
from fedps_protocol.weights import Group

SETTINGS_FILE = "server.toml"

ScheduleName = Literal["rounds", "online", "periodic"]
Start = Literal["pretrained", "random"]
_Days = Annotated[float, Meta(gt=0, le=3650)]
_Limit = Annotated[int, Meta(ge=1)]
_Uploads = Annotated[int, Meta(ge=1, le=100)]


class _Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Training(_Section, frozen=True):
    """`None` stands for a value that follows from the population or from other settings."""

    schedule: ScheduleName = "online"
    cohort: CohortSize | None = None
    rounds: _Uploads = 3
    round_days: _Days = 14.0
    periodic_mode: Literal["update", "retrain"] = "update"
    period_days: _Days | None = None
    patience_days: _Days = 7.0
    deadline_seconds: Annotated[float, Meta(gt=0, le=3600)] = 120.0
    min_examples: Count = 5
    epochs: Epochs = 1
    batch_size: Count = 4
    learning_rate: Positive = 0.2
    groups: Annotated[tuple[Group, ...], Meta(min_length=1, max_length=4)] | None = None
    epsilon: Annotated[float, Meta(ge=0.5)] = DEFAULT_EPSILON
    uploads: _Uploads = 3
    example_cap: Count | None = None
    clip: Positive | None = None
    server_rate: Positive | None = None
    max_step: Positive = 2.0
    neighbours: Neighbours = 100


class Model(_Section, frozen=True):
    """`None` keeps what the data folder holds; an empty one gets the starter model."""

    folder: str | None = None
    start: Start | None = None
    release_minutes: Annotated[float, Meta(ge=0, le=1e6)] | None = None


class Network(_Section, frozen=True):
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8765
    tls_certificate: str | None = None
    tls_key: str | None = None
    trusted_proxies: tuple[str, ...] = ("127.0.0.1", "::1")
    check_in_minutes: Annotated[float, Meta(gt=0, le=1440)] | None = None
    public_status: bool = False


class Limits(_Section, frozen=True):
    connections: _Limit = 12_000
    requests_per_address_per_minute: _Limit = 1200
    check_ins_per_client_per_minute: _Limit = 60
    silence_seconds: Annotated[float, Meta(gt=0, le=600)] = 20.0


class Settings(_Section, frozen=True):
    training: Training = Training()
    model: Model = Model()
    network: Network = Network()
    limits: Limits = Limits()


def load_settings(path: Path | None, overrides: Mapping[str, Mapping[str, Any]]) -> Settings:
    """Read a settings file, then lay over it each of `overrides` that is not `None`."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path else {}
        msgspec.convert(table, Settings)
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise FedpsError(f"Cannot use {path}: {error}", code="bad_settings") from error
    if path:
        paths = ("model", "folder"), ("network", "tls_certificate"), ("network", "tls_key")
        for section, key in paths:
            if key in table.get(section, {}):
                table[section][key] = str(path.parent / table[section][key])
    for section, values in overrides.items():
        table.setdefault(section, {}).update({k: v for k, v in values.items() if v is not None})
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        raise FedpsError(f"An option is out of range: {error}", code="bad_settings") from error
