"""Retake the pictures in docs/images, in Chromium, on a made-up history.

python -m scripts.screenshots [FOLDER [LANGUAGE]]
"""

import random
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from fedps_host.controls.rules import Rule, Rules
from fedps_host.history.records import Result, Search
from fedps_host.personalizer import Personalizer
from tests.support.browsers import ROOT, Chromium
from tests.support.own_pages import speaking
from tests.support.result_pages import search_bing
from tests.support.web import Web

# Each line: a query, then the title of the result that was opened.
TOPICS = {
    "wildwatch.example": """
        snow leopard habitat: Snow leopard, the wild cat of the Himalayas
        how do lions hunt: How a pride of lions hunts its prey
        endangered big cats: Endangered wild cats and their conservation
        tiger conservation india: Reserves that protect the wild tiger and its habitat
        rainforest predators: Wild predators of the Amazon rainforest
        leopard or cheetah: Leopard and cheetah, two wild cats compared
        wolves in the wild: Wolves, predators of the northern forest""",
    "spokes.example": """
        road bike tyre pressure: The right tyre pressure for road cycling
        cycling routes in the alps: Ten classic cycling climbs for your bike
        gravel bike or road bike: Which bicycle suits your riding?
        fix a bike chain: Bicycle repair, from chain to pedals
        winter cycling gloves: Warm gloves for cycling and bike commuting""",
    "crumb.example": """
        sourdough starter: Baking sourdough bread from flour and water
        rye bread recipe: A dense rye loaf, from dough to oven
        why is my bread flat: Yeast, dough and baking mistakes
        focaccia baking time: Baking focaccia bread with olive oil""",
    "fretboard.example": """
        jazz guitar chords: Jazz guitar chords and voicings
        acoustic guitar strings: Choosing strings for an acoustic guitar
        blues scale guitar: Playing blues solos on the guitar""",
    "allotment.example": """
        when to plant tomatoes: Planting tomato seedlings in the garden
        compost for a small garden: Compost and soil for garden plants
        pruning apple trees: Pruning fruit trees in your garden""",
    "stargazer.example": """
        first telescope: A telescope for planets and galaxies
        planets visible tonight: Planets, stars and the moon in the night sky""",
}
JAGUAR = [
    ("motorweek", "Jaguar luxury cars: saloons and SUVs", "Compare models, engines and prices."),
    ("usedmotors", "Used Jaguar cars for sale", "Second-hand coupes with low mileage."),
    ("clickfarm", "17 Jaguar facts that will amaze you", "Number nine is unbelievable."),
    ("gridiron", "Jacksonville Jaguars: scores and schedule", "The football season so far."),
    ("wildwatch", "Jaguar: the big cat of the rainforest", "Habitat and prey of a wild predator."),
    ("pantanal", "Protecting the jaguar, an endangered predator", "Wild cats of the Amazon."),
]
RULES = [
    Rule("clickfarm.example", "block"),
    Rule("*://forum.example/offtopic/*", "lower"),
    Rule("crumb.example", "raise"),
    Rule("encyclopedia.example", "pin"),
]


def made_up_history(results: list[Result]) -> list[Search]:
    chance, now = random.Random(4), datetime.now(UTC)
    pairs = [
        (query, Result(f"https://{site}/{query.replace(' ', '-')}", title))
        for site, lines in TOPICS.items()
        for query, title in (line.strip().split(": ") for line in lines.strip().splitlines())
    ]
    others = [Result(f"https://shop{n}.example/", "Offers and prices") for n in range(3)]
    searches = [
        Search(time=now - timedelta(days=12), query="jaguar cat", results=results, clicks=[4])
    ]
    for number in range(480):
        query, opened = pairs[number * 7 % len(pairs) if number < 24 else chance.randrange(24)]
        team = 1 if chance.random() < 0.7 else -1
        searches.append(
            Search(
                time=now - timedelta(hours=1 + 5 * number, minutes=chance.randrange(200)),
                engine=chance.choice(["google", "google", "duckduckgo"]),
                query=query,
                results=[*others[:2], opened, others[2]],
                clicks=[2],
                teams=[0, -team, team, 0] if number % 4 == 0 else None,
            )
        )
    return searches


def main(folder: Path, language: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    results = [Result(f"https://{site}.example/jaguar", *text) for site, *text in JAGUAR]
    with tempfile.TemporaryDirectory() as scratch, Web() as web:
        browser = speaking(language, Chromium(Path(scratch), web))
        personalizer = Personalizer(browser.data_folder)
        personalizer.import_searches(made_up_history(results))
        Rules(personalizer.database).add(RULES)
        with browser:
            shown = [{"url": r.url, "title": r.title, "snippet": r.snippet} for r in results]
            search_bing(browser, "jaguar", shown)
            popup = f"popup/popup.html?tab={browser.tab_id()}"
            sections = ["history", "rules", "helping"]
            pictures = {
                "popup": (popup, "light"),
                "popup-dark": (popup, "dark"),
                "welcome": ("welcome/welcome.html", "light"),
                "interests-dark": ("dashboard/dashboard.html#interests", "dark"),
            } | {name: (f"dashboard/dashboard.html#{name}", "light") for name in sections}
            for name, (path, scheme) in pictures.items():
                page = browser.open_extension_page(path)
                page.set_viewport_size({"width": 1120, "height": 720})
                page.emulate_media(color_scheme=scheme)
                page.wait_for_selector("main :is(li, .card button, .card input)")
                page.wait_for_timeout(500)
                page.evaluate(
                    "path => document.querySelector('li code')?.replaceChildren(path)",
                    "~/.local/share/fedps",
                )
                if path == popup:
                    page.locator("body").screenshot(path=folder / f"{name}.png")
                else:
                    page.screenshot(path=folder / f"{name}.png", full_page=name != "history")
                page.close()


if __name__ == "__main__":
    given = sys.argv[1:]
    main(Path(given[0]) if given else ROOT / "docs/images", given[1] if given[1:] else "en")
