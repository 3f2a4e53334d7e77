"""Loads, validates, converts and renders 3D models, with no GPU.

Keywords are the command line's options, with underscores for dashes. Every call releases the GIL.
"""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np
import numpy.typing as npt

from . import _native

__version__: str = _native.version()

PathLike = str | os.PathLike[str]
OptionValue = bool | int | float | PathLike | Sequence[Any] | npt.NDArray[Any] | None

# The type of each pass's values, and the shape of a pixel.
_PASSES: dict[str, tuple[str, tuple[int, ...]]] = {
    "color": ("uint8", (4,)),
    "albedo": ("float32", (3,)),
    "depth": ("float32", ()),
    "normal": ("float32", (3,)),
    "camera-normal": ("float32", (3,)),
    "position": ("float32", (3,)),
    "mask": ("uint8", ()),
    "object-id": ("uint32", ()),
    "material-id": ("uint32", ()),
}


class Finding(NamedTuple):
    """Something that is wrong with a model or a call. `text` says all of it in one line."""

    code: str
    severity: str
    file: str
    pointer: str
    message: str
    remedy: str
    times: int
    text: str


class Error(Exception):
    """Its one argument is a Finding."""

    @property
    def finding(self) -> Finding:
        return Finding(*self.args[0])

    def __str__(self) -> str:
        return self.finding.text


class AssetError(Error):
    """The model is at fault."""


class CallError(Error, ValueError):
    """The call is at fault."""


class MachineError(Error):
    """The system is at fault, as when a disk is full."""


class ModelWarning(UserWarning):
    """Something was repaired or left out."""


class Picture(NamedTuple):
    """What one picture shows. The camera looks along -Z with +Y up, through the middle of the picture."""

    variant: str
    clip: str
    view: str
    frame: int
    seconds: float
    world_from_camera: npt.NDArray[np.float64]
    focal_length: float  # In pixels; if orthographic, the pixels of one unit.
    orthographic: bool


class Rendering(Mapping[str, npt.NDArray[Any]]):
    """An array for each pass, of the shape (pictures, height, width) or (pictures, height, width, channels)."""

    pictures: list[Picture]
    offset: npt.NDArray[np.float64]  # world = (model + offset) x scale
    scale: float

    def __init__(self, arrays: dict[str, npt.NDArray[Any]], drawn: _native.Pictures) -> None:
        self._arrays = arrays
        described = (drawn.describe(index) for index in range(drawn.size()))
        self.pictures = [Picture(*each[:5], np.array(each[5]), *each[6:]) for each in described]
        self.offset = np.array(drawn.offset())
        self.scale = drawn.scale()

    def __getitem__(self, name: str) -> npt.NDArray[Any]:
        return self._arrays[name.replace("_", "-")]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)


class Model:
    """Made by load(). Any number of threads may render it at once."""

    clips: list[str]
    variants: list[str]
    object_names: dict[int, str]  # By the values of the pass object-id.
    material_names: dict[int, str]  # By those of material-id.

    def __init__(self, model: _native.Model) -> None:
        self._model = model
        self.clips = model.clips()
        self.variants = model.variants()
        self.object_names = model.object_names()
        self.material_names = model.material_names()

    def render(
        self,
        *,
        passes: str | Sequence[str] = "color",
        out: Mapping[str, npt.NDArray[Any]] | None = None,
        **options: OptionValue,
    ) -> Rendering:
        """Draws straight into new arrays, or into those that `out` has for some of the passes."""
        drawn = self._model.pictures(_spelt("render", options))
        arrays = {}
        for given in passes.split(",") if isinstance(passes, str) else passes:
            name = given.replace("_", "-")
            if name not in _PASSES:
                _refuse(f'there is no pass "{given}"; use one of {", ".join(_PASSES)}')
            kind, pixel = _PASSES[name]
            shape = (drawn.size(), drawn.height(), drawn.width(), *pixel)
            arrays[name] = out[given] if out is not None and given in out else np.empty(shape, kind)
            if arrays[name].shape != shape or arrays[name].dtype != kind:
                _refuse(f"the array for {name} must be {kind} of the shape {shape}")
        drawn.draw(arrays)
        return Rendering(arrays, drawn)


def load(source: PathLike | bytes, *, name: PathLike = "model.glb", **options: OptionValue) -> Model:
    """Reads a file, or bytes. For bytes, `name` gives the format and the folder of any side files."""
    if isinstance(source, (bytes, bytearray, memoryview)):
        return Model(_native.load(os.fsencode(name), bytes(source), _spelt("load", options)))
    return Model(_native.load(os.fsencode(source), None, _spelt("load", options)))


def validate(source: PathLike, **options: OptionValue) -> list[Finding]:
    """The findings of a model or of a folder's models. It passes if none has the severity "error"."""
    return [Finding(*fields) for fields in _native.validate(os.fsencode(source), _spelt("validate", options))]


def convert(source: PathLike, output: PathLike, **options: OptionValue) -> None:
    """Writes the format that the output's extension names."""
    _native.convert(os.fsencode(source), os.fsencode(output), _spelt("convert", options))


def _spelt(task: str, options: Mapping[str, OptionValue]) -> list[tuple[str, bytes]]:
    """The options as the command line would give them. None leaves one out."""
    table = {name: (kind, repeatable) for name, kind, _, repeatable in _native.options(task)}
    pairs: list[tuple[str, bytes]] = []
    for keyword, value in options.items():
        name = keyword.replace("_", "-")
        kind, repeatable = table.get(name, ("text", False))
        if name not in table and task == "render" and name in (option[0] for option in _native.options("load")):
            _refuse(f'"{keyword}" is an option of load()')
        if isinstance(value, bool):
            texts = [str(value).lower() if kind == "flag" else "on" if value else "off"]
        elif isinstance(value, (list, tuple, np.ndarray)):
            texts = ["/".join(map(str, part)) if np.ndim(part) > 0 else str(part) for part in value]
            texts = texts if repeatable else [("x" if name == "size" else ".." if name == "distance" else ",").join(texts)]
        else:
            texts = [] if value is None else [str(value)]
        pairs += [(name, os.fsencode(text)) for text in texts]
    return pairs


def _refuse(message: str) -> NoReturn:
    raise CallError(Finding("", "error", "", "", message, "", 1, message))


def _fail(status: int, fields: tuple[str, str, str, str, str, str, int, str]) -> NoReturn:
    """For the native part, with the command line's exit status."""
    raise (AssetError, CallError, MachineError)[status - 1](Finding(*fields))


def _warn(fields: tuple[str, str, str, str, str, str, int, str]) -> None:
    """For the native part."""
    warnings.warn(Finding(*fields).text, ModelWarning, stacklevel=3)
