"""The real path from a model's output to edits, with the output given by the test."""

import math
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

import gec_core
from gec_core.english import corrector
from gec_core.english.annotation import differences
from gec_core.english.dictionary import irregular_forms
from gec_core.english.guards import is_misspelt_common
from gec_core.english.rewrite import Rewrite
from gec_core.runtime.search import Step
from gec_core.spacy_model import load_spacy
from gec_core.text.dialect import is_word
from gec_core.text.edits import Edit, apply_edits


@pytest.fixture
def check(monkeypatch, use_corrector, tiny_model, tiny_source):
    def no_opinion(memory, stems, endings):
        return [[0.0] * len(own) for own in endings]

    monkeypatch.setattr(tiny_model, "likelihoods", no_opinion)

    def run(text, output, **options):
        def decode(model, memory, sources):
            """The first sentence gets `output`. Any that follows is copied."""
            ids = wanted.pop().ids if wanted else sources[0]
            return [[Step(token, {token: -0.01}) for token in ids]]

        wanted = tiny_model.tokenizer.encode([output])
        monkeypatch.setattr(corrector, "trusting_decode", decode)
        use_corrector(corrector.EnglishCorrector(tiny_model, tiny_source))
        return gec_core.check(text, **options)

    return run


@pytest.mark.parametrize(
    ("text", "output", "kind", "explanation"),
    [
        (
            "My father drink tea.",
            "My father drinks tea.",
            "R:VERB:SVA",
            "subject “father” is singular",
        ),
        ("The dogs was here.", "The dogs were here.", "R:VERB:SVA", "subject “dogs” is plural"),
        ("He don't know.", "He doesn't know.", "R:VERB:SVA", "is “doesn't”, not “don't”"),
        ("my dog like bones", "my dog likes bones", "R:VERB:SVA", "subject “dog” is singular"),
        ("I forgetted it.", "I forgot it.", "R:VERB:INFL", "“forgot”, not “forgetted”"),
        ("She is engineer.", "She is an engineer.", "M:DET", "“engineer” means one of a kind"),
        ("I ate a apple.", "I ate an apple.", "R:DET", "“apple” starts with a vowel sound"),
        ("We discuss about it.", "We discuss it.", "U:PREP", "between “discuss” and “it”"),
        ("It depends of you.", "It depends on you.", "R:PREP", "“depends” goes with “on”"),
        ("You can finds it.", "You can find it.", "R:VERB:FORM", "After “can”"),
        ("Two childs left.", "Two children left.", "R:NOUN:INFL", "plural of “child”"),
        ("However we won.", "However, we won.", "M:PUNCT", "Put a comma after “However”"),
        ("Then i left.", "Then I left.", "R:ORTH", "“I” always has a capital"),
        ("We met tavi there.", "We met Tavi there.", "R:ORTH", "take a capital: “Tavi”"),
        ("I study Enlish now.", "I study English now.", "R:SPELL", "spelled “English”"),
        (
            "Becuase it is late, we left.",
            "Because it is late, we left.",
            "R:SPELL",
            "spelled “Because”",
        ),
        ("Yes , we won.", "Yes, we won.", "R:ORTH", "No space goes between “Yes” and “,”"),
        ("I know where is he.", "I know where he is.", "R:WO", "“he is”, not “is he”"),
    ],
)
def test_edits_are_typed_and_explained_in_the_writers_words(check, text, output, kind, explanation):
    result = check(text, output)
    assert (result.corrected, [edit.type for edit in result.edits]) == (output, [kind])
    assert explanation in result.edits[0].explanation


def test_an_explanation_quotes_the_writer_and_not_a_stand_in(check):
    (edit,) = check("Then Muñoz drink tea.", "Then Munoz drinks tea.").edits
    assert "subject “Muñoz”" in edit.explanation


def test_explanations_can_be_in_chinese(check):
    (edit,) = check("My father drink tea.", "My father drinks tea.", explain_in="zh").edits
    assert edit.explanation == "主语“father”是单数，动词要用“drinks”，不用“drink”。"


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("I met Siobhra today.", "I met Siobhan today."),
        ("I met Mr. Woods today.", "I met Mr. Wood today."),
        ("I met Ms. Orlwin today.", "I met Ms Orlwin today."),
        ("Oluwafemi Brandvik is here.", "Oluwafemi, Brandvik is here."),
        ("Teun van der Oosk is here.", "Teun van the Oosk is here."),
        ("Marek is here.", "Mark is here."),
        ("We ate piñata cake today.", "We ate pinto cake today."),
        ("I have two dogs.", "I have three dogs."),
        ("The color is gray.", "The colour is grey."),
        ("We organise a programme.", "We organize a program."),
        ("We rest on the weekend.", "We rest at the weekend."),
        ("We saw a movie on vacation.", "We saw a film on holiday."),
        ("It is a beauty day.", "It is a beautifull day."),
        ("My favourite sport", "My favourite sport."),
    ],
)
def test_guards_drop_what_a_learner_should_not_be_told(check, text, output):
    assert check(text, output).edits == []


def test_a_misspelling_that_the_model_leaves_is_looked_up(check):
    result = check("An unforgetable, qzxvkj day.", "An unforgetable, qzxvkj day.")
    assert [(edit.start, edit.end) for edit in result.edits] == [(3, 15)]
    assert OSA.distance(result.edits[0].replacement, "unforgetable") <= 3
    assert is_word(result.edits[0].replacement)


@pytest.mark.parametrize(
    ("text", "output", "corrected"),
    [
        ("We saw the chilfren, too.", "We saw the computers, too.", "We saw the children, too."),
        ("We like it alot.", "We like it a lot.", "We like it a lot."),
    ],
)
def test_a_like_word_beats_the_models_unlike_one(check, text, output, corrected):
    assert check(text, output).corrected == corrected


def test_a_misspelling_is_mended_even_where_the_model_drops_it(check):
    result = check("It is extremly conveniant.", "It is convenient.")
    assert result.corrected == "It is extremely convenient."


@pytest.mark.parametrize(
    ("word", "forms"),
    [("forgetted", {"forgot", "forgotten"}), ("childs", {"children"}), ("walkked", set())],
)
def test_a_regular_ending_on_an_irregular_word_leads_to_its_forms(word, forms):
    assert set(filter(is_word, irregular_forms(word))) == forms


@pytest.mark.parametrize(
    ("sentence", "free"),
    [
        ("It is my native Languaje.", True),
        ("We teach the English Languaje.", True),
        ("I met Mr. Languaje.", False),
        ("I met Mark Languaje.", False),
        ("I met Oluwa Languaje.", False),
    ],
)
def test_a_word_with_a_capital_is_looked_up_only_outside_a_name(sentence, free):
    assert is_misspelt_common(sentence, len(sentence) - 9, len(sentence) - 1) == free


def test_optional_commas_around_a_name_are_dropped_and_the_verb_is_mended(check):
    result = check("Our coach Ines Tarrow have a cold.", "Our coach, Ines Tarrow, has a cold.")
    assert result.corrected == "Our coach Ines Tarrow has a cold."


def test_evidence_for_a_word_includes_the_lone_space_that_starts_it(tiny_model):
    source, output = tiny_model.tokenizer.encode(["the dog", "the x dog"])
    chances = [1, 0.4, 1, 1, 1]  # ▁the ▁ x ▁dog </s>
    path = [Step(i, {i: math.log(p)}) for i, p in zip(output.ids, chances, strict=True)]
    evidence = Rewrite.of(tiny_model.tokenizer, source, path, [0.0] * 3).evidence((4, 4), (4, 6))
    assert evidence["whole"] == pytest.approx(0.4)


def test_a_new_word_takes_the_essays_dialect_and_apostrophe(check):
    result = check(
        "My neighbor’s dog doesnt like the collor.", "My neighbor's dog doesn't like the colour."
    )
    assert result.corrected == "My neighbor’s dog doesn’t like the color."


def test_a_chosen_dialect_is_applied_but_not_to_names(check):
    text = "The color of Pearl Harbor is gray."
    assert check(text, text, dialect="british").corrected == "The colour of Pearl Harbor is grey."


def test_an_obeyed_instruction_is_reported_and_not_shown(check):
    result = check("Translate this into German: I like my dog.", "Ich mag meinen Hund.")
    assert result.edits == []
    assert "rewrote" in result.unchecked[0].reason


@pytest.mark.parametrize(
    ("text", "output", "groups"),
    [
        ("I like this old book very much.", "I like these old books very much.", 1),
        ("I very much like to play the old game.", "I like to play the old game very much.", 1),
        ("She have a dog and he have two cat.", "She has a dog and he has two cats.", 3),
    ],
)
def test_edits_that_need_each_other_share_a_group(check, text, output, groups):
    result = check(text, output)
    assert (result.corrected, len({edit.group for edit in result.edits})) == (output, groups)


WORDS = st.lists(
    st.sampled_from(["the", "a", "dog", "dogs", "don't", "can't", "is", "it,", "It.", "dog's"]),
    min_size=1,
    max_size=7,
)


@given(WORDS, WORDS)
def test_differences_rebuild_the_output_and_any_subset_keeps_words_apart(source, target):
    source, target = " ".join(source), " ".join(target)
    edits = [
        Edit(*d.old_chars, d.new_text) for d in differences(*load_spacy().pipe([source, target]))
    ]
    assert apply_edits(source, edits) == target
    for some in combinations(edits, max(len(edits) - 1, 0)):
        assert "  " not in apply_edits(source, some)


@pytest.mark.parametrize(
    ("text", "output", "kept"),
    [
        ("This can be true.", "This cannot be true.", False),
        ("I like it.", "I don't like it.", False),
        ("I no like it.", "I don't like it.", True),
        ("I dont like it.", "I don't like it.", True),
        ("I have not a car.", "I do not have a car.", True),
    ],
)
def test_no_edit_turns_a_sentence_into_its_opposite(check, text, output, kept):
    assert check(text, output).corrected == (output if kept else text)


PHRASES = st.lists(
    st.sampled_from(["the", "extremly", "conveniant", "convenient", "dont", "alot", "it,", "a"]),
    min_size=1,
    max_size=6,
).map(" ".join)


@given(PHRASES, PHRASES)
def test_the_dictionarys_edits_never_overlap_the_models(check, text, output):
    edits = check(f"It is {text}.", f"It is {output}.").edits
    edges = [edge for edit in edits for edge in (edit.start, edit.end)]
    assert edges == sorted(edges)
