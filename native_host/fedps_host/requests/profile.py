"""What the profile holds, what it did to a page, and whether that helps."""

from fedps_host.controls.arrangement import arrange_page
from fedps_host.controls.explanations import Explanation, explain
from fedps_host.controls.helping import Helping, estimate
from fedps_host.controls.interests import Interests, list_interests
from fedps_host.personalizer import Personalizer
from fedps_host.requests import Empty, Route
from fedps_host.requests.search import AboutSearch


def explain_page(personalizer: Personalizer, request: AboutSearch) -> Explanation:
    return explain(personalizer, request.search, arrange_page(personalizer, request.search))


def interests(personalizer: Personalizer, _: Empty) -> Interests:
    return list_interests(personalizer)


def helping(personalizer: Personalizer, _: Empty) -> Helping:
    return estimate(personalizer.history.verdicts())


ROUTES = {
    "explain": Route(AboutSearch, explain_page, "reads"),
    "interests": Route(Empty, interests, "reads"),
    "helping": Route(Empty, helping, "reads"),
}
