"""Weft, a sparse-implicit cloth engine. Units are SI, and y points up.

    world = weft.load("hang", overrides={"cloth.0.grid.count": [16, 16]})
    world.advance(0.5)
    print(world.positions[-1])
"""
from . import _library
from ._garmentcode import read_pattern
from .batch import advance_all
from .errors import (DivergedError, Error, FileError, InputError, NoGradientError,
                     OutOfMemoryError, UnavailableError, UsageError, WeftWarning)
from .forces import Element, Force
from .gradients import Gradients, Tape
from .ode import Ode
from .parts import Cloth, Collider, PinGroup
from .pictures import Camera
from .recording import Recorder
from .scenes import bundled_scenes, drape, load
from .tables import Parameter, fabrics, integrators, parameter, parameters
from .world import World

__version__ = _library.decode(_library.c.weft_version())

__all__ = [
    "Camera", "Cloth", "Collider", "DivergedError", "Element", "Error", "FileError", "Force",
    "Gradients", "InputError", "NoGradientError", "Ode", "OutOfMemoryError", "Parameter",
    "PinGroup", "Recorder", "Tape", "UnavailableError", "UsageError", "WeftWarning", "World",
    "advance_all", "bundled_scenes", "drape", "fabrics", "integrators", "load", "parameter",
    "parameters", "read_pattern",
]
