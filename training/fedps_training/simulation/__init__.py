"""Simulated people searching a small web of openly licensed text."""

from fedps_training.simulation.corpus import Sources, load_corpus
from fedps_training.simulation.habits import Habits
from fedps_training.simulation.users import simulate_user
from fedps_training.simulation.web import Web

__all__ = ["Habits", "Sources", "Web", "load_corpus", "simulate_user"]
