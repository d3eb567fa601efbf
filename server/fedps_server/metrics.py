"""What Prometheus can read at /metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, Summary


class Metrics:
    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(name, meaning, namespace="fedps", registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, namespace="fedps", registry=registry)

        self.version = gauge("model_version", "The released model version")
        self.enrolled = gauge("clients_enrolled", "Clients with a valid credential")
        self.ready = gauge("clients_ready", "Clients waiting for a step")
        self.connections = gauge("connections", "Open connections")
        self.check_ins = counter("check_ins", "Check-ins answered")
        self.steps = counter("steps", "Steps ended", "outcome")
        self.refusals = counter("refusals", "Requests and messages refused", "code")
        self.step_seconds = Summary("fedps_step_seconds", "Length of steps", registry=registry)
