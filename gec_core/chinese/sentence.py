"""A sentence in the writer's script, beside the Simplified one that the models read."""

from dataclasses import dataclass, replace

from gec_core.text.edits import Edit, apply_edits
from gec_core.text.options import Request
from gec_core.text.script import (
    SIMPLIFIED,
    TRADITIONAL,
    detect_script,
    to_simplified,
    to_traditional,
)
from gec_core.text.view import View


@dataclass(frozen=True)
class Sentence:
    request: Request
    view: View
    script: str  # The one that it should be in.
    simplified: str  # Character for character with `view.text`.

    @classmethod
    def of(cls, request: Request) -> "Sentence":
        """A sentence wholly in the other script is a quotation, unless a script was chosen."""
        view = View.of(request.sentence, lambda char: char, space="")
        own = detect_script(view.text, request.variety or SIMPLIFIED, lead=3)
        script = (request.variety or own) if request.chosen else own
        return cls(request, view, script, to_simplified(view.text, own))

    def in_script(self, edit: Edit) -> Edit:
        """An edit of `simplified`, in the writer's own characters."""
        if edit.type == "W":
            span = slice(edit.start, edit.end)
            plain, own = self.simplified[span], self.view.text[span]
            if (cut := (plain + plain).find(edit.replacement, 1)) > 0:
                return replace(edit, replacement=own[cut:] + own[:cut])
        if self.script != TRADITIONAL:
            return edit
        whole = to_traditional(apply_edits(self.simplified, [edit]))
        return replace(edit, replacement=whole[edit.start : edit.start + len(edit.replacement)])
