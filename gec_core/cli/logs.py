"""Keep writers' text out of the app's log.

An exception's message can quote the text that caused it, and so can a library's warning. So
the log gets where something happened, and of what kind it was, but no message.
"""

import logging
import traceback
import warnings
from typing import Any

_make_record = logging.getLogRecordFactory()
_OWN = ("streamlit", "uvicorn", "huggingface_hub")  # These log about themselves alone.


def private_record(*arguments: Any, **options: Any) -> logging.LogRecord:
    record = _make_record(*arguments, **options)
    if not record.name.startswith(_OWN):
        record.msg, record.args = f"A message from {record.name}, line {record.lineno}.", ()
    if record.exc_info and (error := record.exc_info[1]):
        frames = "".join(traceback.format_tb(error.__traceback__))
        record.exc_info, record.exc_text = None, frames + type(error).__name__
    return record


def keep_logs_private() -> None:
    logging.setLogRecordFactory(private_record)
    warnings.formatwarning = lambda _, kind, file, line, *__: f"{file}:{line}: {kind.__name__}\n"
