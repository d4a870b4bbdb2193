import huggingface_hub
import pytest
import torch

from gec_core import downloads, spacy_model
from gec_core.errors import ModelError
from gec_core.runtime.weights import Trained


def test_trained_weights_come_back_within_their_rounding(tmp_path):
    tensors = {"matrix": torch.randn(8, 300), "bias": torch.randn(8)}
    Trained(tensors, {"rank": 2}).save(tmp_path / "model.safetensors")
    loaded = Trained.load(tmp_path / "model.safetensors")
    assert loaded.settings == {"rank": 2}
    torch.testing.assert_close(dict(loaded.tensors), tensors, atol=0.02, rtol=0)
    assert (tmp_path / "model.safetensors").stat().st_size < 8 * 300 * 2


def test_damaged_weights_are_named(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match=r"model\.safetensors are missing or damaged"):
        Trained.load(tmp_path / "model.safetensors")


def offline(*args, **kwargs):
    raise ConnectionError


def test_a_failed_download_says_what_is_missing_and_how_to_supply_it(monkeypatch):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *args, **kwargs: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(ModelError, match=r"flan-t5-base \(990 MB\).*amrite fetch.*AMRITE_MODELS"):
        downloads.base_folder("flan-t5-base")
    assert downloads.DOWNLOADED == {}


def test_a_failed_spacy_download_leaves_no_broken_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(spacy_model, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(spacy_model, "find_spec", lambda name: None)
    monkeypatch.setattr(spacy_model, "_download", offline)
    with pytest.raises(ModelError, match="python -m spacy download en_core_web_sm"):
        spacy_model.load_spacy.__wrapped__()
    assert list(tmp_path.iterdir()) == []


def test_the_users_own_folder_is_used_without_the_network(monkeypatch, bases, tmp_path):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    monkeypatch.setenv("AMRITE_MODELS", str(bases.folder))
    assert downloads.base_folder("flan-t5-base") == bases.t5.folder
    (tmp_path / "flan-t5-base").mkdir()
    monkeypatch.setenv("AMRITE_MODELS", str(tmp_path))
    with pytest.raises(ModelError, match=r"lacks config\.json"):
        downloads.base_folder("flan-t5-base")
