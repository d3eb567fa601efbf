"""Builds the word lists by which the host tells English from other Latin-script languages."""

from itertools import islice

import wordfreq

_OTHER_LANGUAGES = "ca cs da de es fi fil fr hu id it nb nl pl pt ro sv tr vi"
_WORDS_PER_LANGUAGE = 6_000
_ENGLISH_WORDS = 20_000
# English words are borrowed everywhere, so they lead by less in their own language.
_ENGLISH_LEAD = 2
_OTHER_LEAD = 25
_FAMILIAR_IN_ENGLISH = 4e-6  # Keeps the "las" of Las Vegas from counting as Spanish.


def language_markers() -> str:
    english = wordfreq.get_frequency_dict("en")
    others = [wordfreq.get_frequency_dict(language) for language in _OTHER_LANGUAGES.split()]

    def elsewhere(word: str) -> float:
        return max(frequencies.get(word, 0) for frequencies in others)

    for_english = {
        word
        for word in islice(english, _ENGLISH_WORDS)
        if english[word] > _ENGLISH_LEAD * elsewhere(word)
    }
    against = {
        word
        for frequencies in others
        for word in islice(frequencies, _WORDS_PER_LANGUAGE)
        if len(word) > 2
        and english.get(word, 0) < min(frequencies[word] / _OTHER_LEAD, _FAMILIAR_IN_ENGLISH)
    }
    return "".join(
        " ".join(sorted(word for word in words if word.isascii() and word.isalpha())) + "\n"
        for words in (for_english, against)
    )
