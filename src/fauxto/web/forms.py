"""What the routes share: the review, uploads as files, and a post as form fields."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from fastapi import Depends, File, HTTPException, Request, UploadFile

from fauxto import limits
from fauxto.files import safe_name
from fauxto.review.review import Review


async def _review(request: Request) -> Review:
    return request.app.state.review


def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="fauxto-") as folder:
        yield Path(folder)


TheReview = Annotated[Review, Depends(_review)]
Scratch = Annotated[Path, Depends(_scratch)]


def saved(upload: UploadFile, folder: Path) -> Path:
    """Under its own name, which errors and reasons mention."""
    path = Path(tempfile.mkdtemp(dir=folder)) / safe_name(upload.filename or "")
    with path.open("wb") as file:
        shutil.copyfileobj(upload.file, file)
    return path


def _pictures(
    image: Annotated[list[UploadFile], File(description="The picture's file. Repeat it for a post with several.")],
    scratch: Scratch,
) -> list[Path]:
    if len(image) > limits.PICTURES_PER_POST:
        raise HTTPException(422, f"The post is over the limit of {limits.PICTURES_PER_POST} pictures.")
    return [saved(upload, scratch) for upload in image]


Pictures = Annotated[list[Path], Depends(_pictures)]
