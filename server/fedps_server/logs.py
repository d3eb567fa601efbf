"""Structured logs: one JSON object a line, on standard error. They hold no addresses."""

import logging
from datetime import UTC, datetime

import msgspec

_LOGGER = logging.getLogger("fedps_server")


def log(event: str, *, level: int = logging.INFO, **fields: object) -> None:
    _LOGGER.log(level, event, extra={"fields": fields})


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    _LOGGER.setLevel(logging.INFO)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return msgspec.json.encode(line).decode()
