"""Choose the explanation that fits a difference, and the words that it names."""

from spacy.tokens import Token

from gec_core.english.annotation import Difference
from gec_core.text.dialect import is_word

# A key of `wording.SENTENCES`, and extra words for it. A token is quoted as the writer had it.
Reason = tuple[str, dict[str, str | Token]]
_ARTICLES = {"a", "an", "the"}


def reason_for(difference: Difference) -> Reason:
    old, new = difference.old_text.strip(), difference.new_text.strip()
    doc, span = difference.new.doc, difference.new
    after = next((token for token in doc[span.end :] if not token.is_punct), "")
    before = next((token for token in reversed(doc[: span.start]) if not token.is_punct), "")
    words: dict[str, str | Token] = {"before": before, "after": after}
    if not old and not new:
        words = {"before": span[0], "after": span[-1]}
        return "add space" if difference.new_text else "remove space", words
    special: Reason | None = None
    if old and new:
        special = _replacement(difference, old, new)
    elif (old or new).lower() in _ARTICLES and (noun := _noun_after(difference)):
        special = (
            "remove article" if old else "add the" if new.lower() == "the" else "add a",
            {"noun": noun},
        )
    if special:
        return special[0], words | special[1]
    if old and new:
        return difference.category, words
    action = "remove" if old else "add"
    if difference.category == "PUNCT":
        return f"{action} mark" if before else f"{action} first", words
    if difference.category == "VERB:FORM" and before:
        return f"{action} to", words
    # ERRANT counts "that" and "because" as prepositions; a learner would not.
    linking = any(token.pos_ == "SCONJ" for token in (*difference.old, *span))
    if difference.category in ("PREP", "VERB:TENSE") and before and after and not linking:
        return f"{action} {difference.category}", words
    return action if before else f"{action} first", words


def _noun_after(difference: Difference) -> Token | None:
    following = difference.new.doc[difference.new.end : difference.new.end + 4]
    return next(
        (t for t in following if t.pos_ in ("NOUN", "PROPN") and t.dep_ != "compound"), None
    )


def _replacement(difference: Difference, old: str, new: str) -> Reason | None:
    category = difference.category
    word = difference.new[0] if len(difference.new) else None
    if old.lower() == new.lower():
        return _capital(difference, new), {}
    if {old.lower(), new.lower()} == {"a", "an"}:
        return f"use {new.lower()}", {}
    if category == "PUNCT" and new[:1] in ".!?" and new[-1].isalpha():
        return "new sentence", {"word": new[1:].strip()}
    if word is None:
        return None
    if category == "VERB:SVA" and (subject := _subject(word)):
        singular = word.tag_ == "VBZ" or word.lower_ == "was"
        if subject.lower_ in ("i", "you") or singular == (subject.tag_ in ("NNS", "NNPS")):
            return "agree with", {"subject": subject}
        if singular or subject.tag_ in ("NNS", "NNPS") or subject.lower_ in ("we", "they"):
            return "singular subject" if singular else "plural subject", {"subject": subject}
    if word.tag_ == "NNS" and category in ("NOUN:INFL", "NOUN:NUM"):
        return "plural" if is_word(old) else "plural form", {"lemma": word.lemma_}
    if category == "NOUN:INFL" and old.lower() == new.lower() + "s":
        return "uncountable", {}
    if category == "NOUN:NUM" and word.tag_ == "NN":
        return "singular", {}
    if category == "VERB:INFL" and word.tag_ in ("VBD", "VBN") and word.lemma_ != word.lower_:
        return "past form", {"lemma": word.lemma_}
    if category in ("VERB:FORM", "VERB:TENSE", "VERB:SVA") and len(difference.new) == 1:
        return _verb(word, category)
    if category == "PREP" and word.pos_ == "SCONJ":
        return "CONJ", {}
    if category == "PREP" and word.i and word.nbor(-1).pos_ in ("VERB", "ADJ"):
        return "preposition after", {}
    return None


def _capital(difference: Difference, new: str) -> str:
    if not new[0].isupper() or (difference.old_text.isupper() and len(new) > 1):
        return "no capital"
    if new.split("'")[0] == "I":
        return "capital I"
    before = difference.new.doc.text[: difference.new_chars[0]].rstrip("\"'( ")
    return "first capital" if not before or before[-1] in ".!?" else "name capital"


def _subject(verb: Token) -> Token | None:
    head = verb.head if verb.dep_.startswith("aux") else verb
    roles = {child.dep_: child for child in head.children}
    subject = roles.get("attr") if "expl" in roles else roles.get("nsubj") or roles.get("nsubjpass")
    if subject is not None and subject.lower_ in ("who", "which", "that") and head.dep_ == "relcl":
        return head.head
    # With "and", no single word is the subject.
    return None if subject is None or subject.conjuncts or not subject.is_alpha else subject


def _verb(verb: Token, category: str) -> Reason | None:
    helpers = [child for child in verb.lefts if child.dep_.startswith("aux")]
    if helpers and verb.tag_ in ("VB", "VBN"):
        return "base form" if verb.tag_ == "VB" else "participle", {"helper": helpers[-1].text}
    if verb.tag_ == "VBG" and verb.i and verb.nbor(-1).pos_ in ("ADP", "VERB"):
        return "ing after to" if verb.nbor(-1).lower_ == "to" else "ing form", {
            "helper": verb.nbor(-1).text
        }
    if category == "VERB:TENSE" and verb.tag_ in ("VBD", "VBZ", "VBP"):
        return "past" if verb.tag_ == "VBD" else "present", {}
    return None
