"""The errors that Amrite raises on purpose. Their messages are written for users."""


class AmriteError(Exception):
    """Base class of Amrite's errors."""


class InputError(AmriteError, ValueError):
    """A text, file or option cannot be used as given."""


class ModelError(AmriteError):
    """A model is missing or damaged."""


class StorageError(AmriteError):
    """Saved classes cannot be read or written."""
