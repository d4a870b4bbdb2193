import json

import pytest

from gec_core.amr.lexicon import Lexicon
from gec_core.amr.reading import read_graphs
from gec_core.cli import main
from gec_core.corpora import Pair
from gec_core.evaluation.characters import character_counts, character_scores
from gec_core.evaluation.counts import Counts, difference, summarise, total
from gec_core.evaluation.errant_score import errant_scores
from gec_core.evaluation.m2 import m2_counts, read_m2
from gec_core.evaluation.smatch_score import alignment_counts, smatch_counts
from gec_core.evaluation.tokenised import detokenise, retokenise
from gec_core.text.edits import Edit

M2 = """S Our system feeds word into a pipeline .
A 3 4|||Det|||a word||words|||REQUIRED|||-NONE-|||0

S She have two dog .
A 1 2|||SVA|||has|||REQUIRED|||-NONE-|||0
A 3 4|||Nn|||dogs|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1
"""


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.m2").write_text(M2)
    return tmp_path / "gold.m2"


def test_f_half_weighs_precision_twice():
    assert Counts(right=6, proposed=8, wanted=12).report()["f0.5"] == 68.18


def test_max_match_widens_an_edit_to_meet_the_annotator_and_picks_the_best_one(gold):
    outputs = ["Our system feeds a word into the pipeline .", "She have two dog ."]
    assert m2_counts(read_m2(gold), outputs) == [Counts(1, 2, 1), Counts(0, 0, 0)]


def test_errant_counts_by_type():
    pairs = [Pair("She have two dog here.", ("She has two dogs here.",)), Pair("Fine.", ("Fine.",))]
    sentences, types, _ = errant_scores(pairs, ["She has two dog there.", "Fine."])
    assert total(sentences) == Counts(1, 2, 2)
    assert (types["VERB:SVA"], types["NOUN:NUM"]) == (Counts(1, 1, 1), Counts(0, 0, 1))


def test_smatch_counts_triples_under_the_best_mapping():
    one, other = read_graphs(
        "(w / want-01 :ARG0 (b / boy))\n\n(x / want-01 :ARG0 (y / girl) :polarity -)"
    )
    assert smatch_counts([one, one], [one, other]) == [Counts(4, 4, 4), Counts(3, 4, 5)]


def test_character_scores_take_the_best_reference_and_show_the_baseline():
    pairs = [Pair("我们见面明天，很高性。", ("明天我们见面，很高兴。", "我们明天见面，很高兴。"))]
    assert character_counts(pairs, ["我们明天见面，很高性。"]) == [Counts(1, 1, 2)]
    scores = character_scores(pairs, ["我们明天见面，很高兴。"])
    assert scores["bleu"] == 100 > scores["bleu_unchanged"]


def test_a_round_trip_through_raw_text_changes_only_what_was_corrected():
    tokenised = 'He said , " I do n\'t have ( well-paid ) friend " .'
    text, words = detokenise(tokenised.split())
    assert text == 'He said, "I don\'t have (well-paid) friend".'
    assert retokenise(text, words, []) == tokenised
    edits = [Edit(12, 17, "didn't"), Edit(35, 41, "friends,")]
    assert (
        retokenise(text, words, edits) == 'He said , " I did n\'t have ( well-paid ) friends , " .'
    )


def test_the_command_scores_amrite_or_an_output_file(scripted, gold, tmp_path, capsys):
    (tmp_path / "short.txt").write_text("One line .\n")
    assert main(["evaluate", "m2", str(gold), "--output", str(tmp_path / "short.txt")]) == 1
    assert "has 1 entries, but" in capsys.readouterr().err
    assert main(["evaluate", "m2", str(gold)]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["right"], scores["proposed"], scores["wanted"]) == (2, 2, 3)


def test_the_paired_bootstrap_sees_a_small_steady_gain_through_wide_scatter():
    baseline = [Counts(n % 9, 10, 10) for n in range(200)]
    better = [Counts(c.right + (n % 10 == 0), 10, 10) for n, c in enumerate(baseline)]
    gain = difference(better, baseline)
    assert 0 < gain["low"] < gain["value"] == 1 < gain["high"] < 2
    assert summarise(better)["interval"][0] < summarise(baseline)["f0.5"]
    assert difference(baseline, baseline) == {"value": 0, "low": 0, "high": 0}


def test_misspellings_count_as_put_right_only_with_the_annotators_word():
    pairs = [
        Pair(f"I like my {word} a lot.", ("I like my friend a lot.",))
        for word in ("freind", "frend", "fiend")
    ]
    outputs = ["I like my friend a lot.", "I like my fiend a lot.", "I like my friend a lot."]
    assert errant_scores(pairs, outputs).misspellings == [True, False]


def test_the_aligner_is_scored_node_by_node(tmp_path):
    graphs = read_graphs(
        "# ::snt Dogs do not fly\n(f / fly-01 :ARG0 (d / dog) :polarity - :time (e / ever))"
    )
    spans = {
        0: {"var": "d"},
        1: {"var": "f"},
        2: {"var": "f", "role": ":polarity"},
        3: {"var": "e"},
    }
    alignments = [{"tokens": [token], "nodes": [node]} for token, node in spans.items()]
    path = tmp_path / "gold.jsonl"
    path.write_text(json.dumps({"tokens": graphs[0].sentence.split(), "alignments": alignments}))
    assert alignment_counts(path, graphs, Lexicon({}, frozenset())) == [Counts(2, 3, 4)]


def test_a_tokenised_output_is_scored_beside_ours_on_the_sentences_that_match(
    scripted, tmp_path, capsys
):
    rows = [("She have two cat.", "She has two cats."), ("He have one.", "He has one.")]
    files = {
        "gold.jsonl": "\n".join(json.dumps({"source": s, "targets": [t]}) for s, t in rows),
        "theirs.txt": "She has two cats .\nOther text .",
        "inputs.m2": "S She have two cat .\n\nS Other text .\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    gold, *rival = (str(tmp_path / name) for name in files)
    assert main(["evaluate", "errant", gold, "--against", *rival]) == 0
    against = json.loads(capsys.readouterr().out)["against"]
    assert [(against[s]["right"], against[s]["wanted"]) for s in ("ours", "theirs")] == [
        (1, 2),
        (2, 2),
    ]
