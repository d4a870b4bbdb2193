"""AMR's roles in plain words."""

from gec_core.amr.graph import Edge

_MEANINGS = {
    ":ARG0": "who or what does it",
    ":ARG1": "who or what it is done to, or is said of",
    ":ARG2": "a third party, such as a receiver, a tool or an end state",
    ":ARG3": "a further part, often a starting point",
    ":ARG4": "a further part, often an end point",
    ":ARG": "a further part, which the verb's own frame defines",
    ":op": "an item of a list, a word of a name, or what a word like “after” applies to",
    ":snt": "one of several sentences",
    ":accompanier": "who or what comes along",
    ":age": "how old",
    ":beneficiary": "for whom",
    ":cause": "why it happens",
    ":compared-to": "what it is compared with",
    ":concession": "in spite of what",
    ":condition": "on what condition",
    ":consist-of": "what it is made of",
    ":day": "the day of the month",
    ":dayperiod": "the part of the day",
    ":degree": "how much, as in “very” or “too”",
    ":destination": "where to",
    ":direction": "which way",
    ":domain": "who or what is this",
    ":duration": "for how long",
    ":example": "an example of it",
    ":extent": "how far",
    ":frequency": "how often",
    ":instrument": "with what tool",
    ":li": "its place in a list",
    ":location": "where",
    ":manner": "how",
    ":medium": "in what language, or through what channel",
    ":mod": "a word that describes it",
    ":mode": "a command or an exclamation",
    ":month": "the month",
    ":name": "its name",
    ":ord": "its place in an order, as in “first”",
    ":part": "a part of it",
    ":path": "by what route",
    ":polarity": "negation, or a yes-or-no question",
    ":polite": "said politely, as with “please”",
    ":poss": "whose it is",
    ":purpose": "what for",
    ":quant": "how many, or how much",
    ":range": "out of what",
    ":season": "the season",
    ":source": "where from",
    ":subevent": "an event within it",
    ":time": "when",
    ":topic": "what it is about",
    ":unit": "the unit of a quantity",
    ":value": "its value",
    ":weekday": "the day of the week",
    ":year": "the year",
}


def meaning(role: str) -> str:
    """What the end of an edge is to its start."""
    plain = Edge(0, role, 0).plain().role
    if plain != role:
        return f"{plain} ({meaning(plain)}), read backwards"
    if role.startswith(":prep-"):
        return f"linked by the word “{role.removeprefix(':prep-').replace('-', ' ')}”"
    return _MEANINGS.get(role) or _MEANINGS.get(role.rstrip("0123456789"), "a rare or unknown role")
