"""The encoders that are trained from scratch. Like BERT's layers, they read its embeddings."""

from torch import Tensor, nn

from gec_core.runtime.packing import Layout
from gec_core.runtime.recurrent import Bidirectional

DEPTH = 2


class RecurrentEncoder(nn.Module):
    def __init__(self, cell: type[nn.LSTM | nn.GRU], inputs: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, width)
        self.layers = Bidirectional(cell, width, width, DEPTH, dropout=0.0)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        x = self.project(x)
        return self.norm(x + self.layers(x, layout))


class TransformerEncoder(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, 4, 2 * width, 0.0, batch_first=True, norm_first=True)
            for _ in range(DEPTH)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, layout: Layout) -> Tensor:
        x = layout.pad(self.project(x))
        for layer in self.layers:
            x = layer(x, src_key_padding_mask=~layout.real)
        return self.norm(layout.pack(x))
