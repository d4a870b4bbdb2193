import errno
import io
import json
import os
import sys
from pathlib import Path

import openpyxl
import pytest
from streamlit import net_util

from gec_core.cli import main, serve
from gec_core.cli.serve import is_loopback
from gec_core.downloads import BASE_MODELS, find_base
from gec_core.spacy_model import spacy_folder
from tests.files import RICH_TEXT, rich_word_file, text_of


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, scripted):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_bytes("😀 She have one.\r\n\r\n我很高性。".encode())
    (tmp_path / "b.docx").write_bytes(rich_word_file())
    return tmp_path


def test_text_comes_back_with_its_own_line_ends(capsysbinary):
    assert main(["check", "a.txt"]) == 0
    assert capsysbinary.readouterr().out == "😀 She has one.\r\n\r\n我很高兴。".encode()


def test_json_has_a_line_for_each_input_and_a_refused_file_does_not_stop_the_rest(
    capsys, monkeypatch
):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"")))
    assert main(["check", "missing.txt", "a.txt", "-", "--format", "json"]) == 1
    out, err = capsys.readouterr()
    first, second = map(json.loads, out.splitlines())
    assert err == "amrite: missing.txt: No such file or directory.\n"
    assert list(first) == ["name", "lang", "text", "corrected", "edits", "unchecked"]
    assert first["edits"][0] == {
        "start": 6, "end": 10, "replacement": "has", "lang": "en", "type": "R:VERB:SVA",
        "confidence": 0.9, "group": 0, "explanation": "Write has.",
    }  # fmt: skip
    assert (second["name"], second["text"], second["edits"]) == ("-", "", [])


def test_lines_keeps_empty_ones(capsys):
    assert main(["check", "a.txt", "--lines", "--format", "json"]) == 0
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(row["name"], row["corrected"]) for row in rows] == [
        ("a.txt:1", "😀 She has one."),
        ("a.txt:2", ""),
        ("a.txt:3", "我很高兴。"),
    ]


def test_m2_counts_tokens_or_characters(folder, capsys):
    (folder / "c.txt").write_text("I don't want go. Fine.\n我很高性。", encoding="utf-8")
    assert main(["check", "c.txt", "--format", "m2"]) == 0
    assert capsys.readouterr().out.replace("|||REQUIRED|||-NONE-|||0", "") == (
        "S I do n't want go .\nA 4 4|||M:VERB:FORM|||to\n\n"
        "S Fine .\nA -1 -1|||noop|||-NONE-\n\n"
        "S 我 很 高 性 。\nA 3 4|||S:SOUND|||兴\n\n"
    )


def test_docx_marks_the_writers_own_file_and_never_overwrites_it(folder, capsys):
    assert main(["check", "b.docx", "--format", "docx", "--out", "marked.docx"]) == 0
    marked = (folder / "marked.docx").read_bytes()
    assert text_of(marked, accept=False) == RICH_TEXT != text_of(marked, accept=True)
    before = (folder / "b.docx").read_bytes()
    assert main(["check", "b.docx", "--format", "docx", "--out", "b.docx"]) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert (folder / "b.docx").read_bytes() == before


def test_report_writes_a_workbook_and_a_word_file_for_each_essay(folder, tmp_path_factory, capsys):
    (folder / "c.doc").write_bytes(b"old")
    out = tmp_path_factory.mktemp("out")
    assert main(["report", ".", "--out", str(out)]) == 1
    assert "c.doc: Amrite cannot read .doc files" in capsys.readouterr().err
    assert sorted(path.name for path in out.iterdir()) == ["a.docx", "b.docx", "report.xlsx"]
    book = openpyxl.load_workbook(out / "report.xlsx")
    assert next(book["Error types"].iter_rows(2, values_only=True))[:3] == (
        "Subject–verb agreement",
        2,
        4,
    )
    assert book["Not read"]["A2"].value == "c.doc"


def test_report_will_not_write_among_the_essays(folder, capsys):
    assert main(["report", ".", "--out", "."]) == 1
    assert "apart from the essays" in capsys.readouterr().err
    assert len(list(folder.iterdir())) == 2


@pytest.fixture
def app_flags(monkeypatch):
    def start(*arguments):
        given = set()
        monkeypatch.setattr("streamlit.web.cli.main", lambda flags, **_: given.update(flags))
        with pytest.raises(SystemExit):
            main(arguments)
        return given

    monkeypatch.setenv(serve.SHARED, "")
    monkeypatch.setattr(net_util, "get_external_ip", lambda: pytest.fail("It used the network."))
    monkeypatch.setattr(serve, "keep_logs_private", lambda: None)
    return start


@pytest.mark.parametrize("arguments", [("--host", "0.0.0.0"), ("--shared",)])
def test_a_shared_app_takes_small_files_and_hides_its_faults(app_flags, arguments):
    assert app_flags(*arguments) >= {"--server.maxUploadSize=10", "--client.showErrorDetails=type"}
    assert os.environ[serve.SHARED]
    assert net_util.get_external_ip() is None


def test_the_app_is_private_by_default(app_flags):
    assert app_flags() >= {
        "--server.address=127.0.0.1",
        "--server.allowedHosts=localhost",
        "--browser.gatherUsageStats=false",
        "--server.showEmailPrompt=false",
    }
    assert [is_loopback(host) for host in ("::1", "0.0.0.0", None)] == [True, False, False]


def test_check_names_a_graph_that_it_could_not_use_and_a_broken_file(scripted, tmp_path, capsys):
    essay, graphs = tmp_path / "a.txt", tmp_path / "a.amr"
    essay.write_text("She have one.")
    graphs.write_text(
        "# ::tok She have one .\n(h / have-03)\n# ::snt It rains.\n(r / rain-01)", "utf-16"
    )
    assert main(["check", str(essay), "--graphs", str(graphs)]) == 0
    out, err = capsys.readouterr()
    assert out == "She has one."
    assert "1 of 2 graphs matched no sentence. The first is for: It rains." in err
    graphs.write_text("# ::snt It rains.\n(r / rain-01")
    assert main(["check", str(essay), "--graphs", str(graphs)]) == 1
    assert "a.amr: This is not valid PENMAN. Line 2, column 1" in capsys.readouterr().err


def disk_full(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_disk_is_named_and_the_old_file_stays(folder, monkeypatch, capsys):
    (folder / "out.txt").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", disk_full)
    assert main(["check", "a.txt", "--out", "out.txt"]) == 1
    assert "out.txt: No space left on device." in capsys.readouterr().err
    assert (folder / "out.txt").read_text() == "old"


def test_fetch_leaves_no_half_model_and_goes_on_when_run_again(bases, folder, monkeypatch, capsys):
    monkeypatch.setenv("AMRITE_MODELS", str(bases.folder))
    with monkeypatch.context() as patch:
        patch.setattr("shutil.copyfile", disk_full)
        assert main(["fetch", "stick"]) == 1
    assert "No space left" in capsys.readouterr().err
    assert list((folder / "stick").iterdir()) == []
    assert main(["fetch", "stick", "--without-careful"]) == 0
    assert not (folder / "stick/flan-t5-large").exists()
    assert main(["fetch", "stick"]) == 0
    monkeypatch.setenv("AMRITE_MODELS", "stick")
    assert list(map(find_base, BASE_MODELS)) == [Path("stick", name) for name in BASE_MODELS]
    assert (spacy_folder() / "config.cfg").resolve().is_relative_to(folder / "stick")
    assert (spacy_folder() / "config.cfg").is_file()
