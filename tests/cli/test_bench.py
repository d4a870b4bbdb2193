import json

from gec_core.cli import main


def test_bench_times_whole_essays_or_says_that_the_corpus_is_too_small(scripted, tmp_path, capsys):
    corpus = tmp_path / "pairs.jsonl"
    rows = ({"source": f"On day {n} she have fun.", "targets": []} for n in range(40))
    corpus.write_text("\n".join(map(json.dumps, rows)))
    assert main(["bench", "check", str(corpus), "--size", "12"]) == 0
    assert json.loads(capsys.readouterr().out)["essays"] == 15
    assert len(scripted.seen) == 32
    assert main(["bench", "check", str(corpus)]) == 1
    assert "text for 0 essays" in capsys.readouterr().err
