import pytest
import torch

from gec_core.errors import InputError
from gec_core.runtime.device import choose_backend


@pytest.mark.parametrize(
    ("cuda", "bf16", "mps", "avx2", "expected"),
    [
        (True, True, False, True, "cuda, bf16"),
        (True, False, False, True, "cuda, fp32"),
        (False, False, True, False, "mps, fp32"),
        (False, False, False, True, "cpu, int8"),
        (False, False, False, False, "cpu, fp32"),
    ],
)
def test_the_backend_follows_the_hardware(monkeypatch, cuda, bf16, mps, avx2, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: bf16)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": avx2})
    assert str(choose_backend()) == expected


def test_fp16_is_refused(monkeypatch):
    monkeypatch.setenv("AMRITE_PRECISION", "fp16")
    with pytest.raises(InputError, match="use int8, bf16, fp32"):
        choose_backend()
