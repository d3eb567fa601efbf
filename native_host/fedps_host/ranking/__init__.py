"""From a result list and a profile to a new order."""
