"""A bidirectional recurrent network whose output does not depend on padding."""

import torch
from torch import Tensor, nn

from gec_core.runtime.packing import Layout


class Bidirectional(nn.Module):
    """Reverses each row within its own length, which keeps PyTorch's fused CPU kernels."""

    def __init__(
        self, cell: type[nn.LSTM | nn.GRU], inputs: int, width: int, depth: int, dropout: float
    ) -> None:
        super().__init__()
        sizes = [inputs] + [width] * (depth - 1)
        self.ahead = nn.ModuleList(cell(size, width // 2, batch_first=True) for size in sizes)
        self.back = nn.ModuleList(cell(size, width // 2, batch_first=True) for size in sizes)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        """Packed [tokens, inputs] to packed [tokens, width]."""
        last = layout.real.sum(dim=1)[layout.rows] - 1
        reverse = torch.arange(len(x), device=x.device) + last - 2 * layout.columns
        for depth, (ahead, back) in enumerate(zip(self.ahead, self.back, strict=True)):
            forwards = layout.pack(ahead(layout.pad(x))[0])
            backwards = layout.pack(back(layout.pad(x[reverse]))[0])[reverse]
            output = self.dropout(torch.cat([forwards, backwards], dim=1))
            x = x + output if depth else output
        return x
