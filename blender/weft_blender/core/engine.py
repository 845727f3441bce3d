"""The Python package, of which the add-on carries its own copy."""
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import weft
else:
    from .. import weft

__all__ = ["weft"]
