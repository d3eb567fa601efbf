"""A small history with two clear interests, and ways to compare what data folders hold."""

import numpy as np

from fedps_host.history.records import Result
from tests.support.searches import ago, search

CATS = {
    "snow leopard habitat": "Snow leopard, the wild cat of the Himalayas",
    "how do lions hunt": "How wild lions hunt their prey",
    "endangered big cats": "Endangered wild cats and predators",
    "tiger in the wild": "The wild tiger, a predator and its habitat",
    "leopard or cheetah": "Leopard and cheetah, two wild cats",
}
BREAD = {
    "sourdough starter": "Baking sourdough bread from flour",
    "rye bread recipe": "Rye bread, from dough to oven",
    "why is my bread flat": "Yeast, dough and bread baking mistakes",
}
JAGUAR = [
    Result("https://motors.example/jaguar", "Jaguar luxury cars", "Models, engines and prices."),
    Result("https://used.example/jaguar", "Used Jaguar cars for sale", "Coupes with low mileage."),
    Result("https://league.example/jaguars", "Jaguars football scores", "The team's season."),
    Result("https://guitars.example/jaguar", "Jaguar electric guitar", "A short-scale guitar."),
    Result(
        "https://zoo.example/jaguar", "Jaguar, the wild cat", "A predator, its prey and habitat."
    ),
]


def topic_searches(topic, rounds=2, **fields):
    """In each, the user passes over two shops and opens a page on a site not seen before."""
    searches = []
    for number, (query, title) in enumerate([*topic.items()] * rounds):
        name = f"{query.split()[0]}{number}"
        results = [Result(f"https://shop-{name}-{n}.example/", "Offers and prices") for n in (0, 1)]
        results.append(Result(f"https://{name}.example/page", title))
        time = ago(days=2 + number, hours=len(topic))
        searches.append(search(query, time=time, results=results, clicks=[2], **fields))
    return searches


def scores(personalizer, searches):
    """Finer than an order: any difference between two profiles shows in it."""
    model, weights = personalizer.model, personalizer.weights.values
    examples = [personalizer.example(each) for each in searches]
    rows = [np.append(each.features, model.score(weights, each)) for each in examples]
    return np.concatenate(rows).tolist()


def files_holding(folder, text):
    wanted = text.encode().lower()
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if wanted in path.read_bytes().lower()]


def queries(personalizer):
    return [stored.search.query for stored in personalizer.history.between()]
