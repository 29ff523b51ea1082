"""Picture files, known by their content and decoded as a viewer shows them."""

import hashlib
import io
import re
import threading
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from fauxto import limits
from fauxto.errors import FauxtoError

pillow_heif.register_heif_opener()
# Pillow refuses at twice its setting, and its default would refuse a 200-megapixel phone's photographs.
Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF", "TIFF", "BMP")
_WORKING_SIDE = 512
_HUGE, _ONE_AT_A_TIME = 30_000_000, threading.Lock()
"""Threads take turns with pictures of more pixels, each of which can take gigabytes."""
_VIDEO = re.compile(rb"....(ftyp|moov)|\x1a\x45\xdf\xa3|RIFF....AVI |FLV\x01", re.DOTALL)
_WEB_PAGE = re.compile(rb"<!doctype html|<html|<head|<body", re.IGNORECASE)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class PictureError(FauxtoError):
    """One picture can't be found or read."""


@dataclass(frozen=True)
class Picture:
    """A picture file. Two with the same bytes are equal."""

    digest: str
    path: Path = field(compare=False)

    @classmethod
    def at(cls, path: Path) -> "Picture":
        try:
            if not path.is_file():
                raise PictureError(f"picture not found: {path}")
            size = path.stat().st_size
            if size == 0:
                raise PictureError(f"{path.name} is an empty file")
            if size > limits.PICTURE_BYTES:
                raise PictureError(f"{path.name} is over the limit of {limits.PICTURE_BYTES:,} bytes")
            with path.open("rb") as file:
                return cls(hashlib.file_digest(file, "sha256").hexdigest(), path)
        except OSError as error:
            raise PictureError(f"{path.name[:200]} can't be read: {error.strerror}") from error

    def open(self) -> Image.Image:
        """The first frame in RGB, upright, on white. A large one is reduced, never below 512 pixels a side."""
        return self._read(_decode)

    def require_header(self) -> None:
        """Refuses much of what `open` would, without decoding."""
        self._read(_identify)

    def _read(self, read: Callable[[BinaryIO], Image.Image]) -> Image.Image:
        try:
            with self.path.open("rb") as file:
                return read(file)
        except Exception as error:  # Decoders raise many types on a broken file.
            cause = str(error) if isinstance(error, PictureError) else f"is truncated or damaged ({error})"
            raise UnreadablePictures({self: cause}) from error


def _identify(file: BinaryIO) -> Image.Image:
    too_large = PictureError(f"is over the limit of {limits.PICTURE_PIXELS:,} pixels")
    try:
        image: Image.Image = Image.open(file, formats=FORMATS)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        file.seek(0)
        raise PictureError(_what_it_is(file.read(1024))) from None
    if image.width * image.height > limits.PICTURE_PIXELS:
        raise too_large
    return image


def _decode(file: BinaryIO) -> Image.Image:
    image = _identify(file)
    image.draft(None, (_WORKING_SIDE, _WORKING_SIDE))
    with _ONE_AT_A_TIME if image.width * image.height > _HUGE else nullcontext():
        ImageOps.exif_transpose(image, in_place=True)
        image = _to_rgb(image)
        return image.reduce(max(1, min(image.size) // _WORKING_SIDE))


def _what_it_is(head: bytes) -> str:
    if _VIDEO.match(head) and head[8:12] not in (b"heic", b"avif", b"mif1"):
        return "is a video, not a picture"
    if _WEB_PAGE.search(head):
        return "is an HTML page, not a picture"
    return f"is damaged, or not a picture in a known format ({', '.join(FORMATS)})"


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these to 255.
        values = np.asarray(image)
        white = (
            65535
            if image.mode.startswith("I;16")
            else next((top for top in (1, 255, 65535) if values.max() <= top), values.max())
        )
        image = Image.fromarray((values * np.float32(255 / white)).clip(0, 255).round().astype(np.uint8))
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        srgb = ImageCms.createProfile("sRGB")
        image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


class UnreadablePictures(FauxtoError):
    """Some pictures of a batch didn't decode. The work on the others is kept, so call again without these."""

    def __init__(self, causes: dict[Picture, str]) -> None:
        super().__init__("; ".join(f"{picture.path.name} {cause}" for picture, cause in causes.items()))
        self.causes = causes
