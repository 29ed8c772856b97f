"""Writing a file so that a failure leaves the previous one whole."""

import errno
import os
import shutil
from pathlib import Path
from uuid import uuid4

from cutline.data.refusal import Refusal


def save(path: Path, data: bytes) -> None:
    try:
        if not _replace(path, data):
            path.write_bytes(data)
    except OSError as error:
        raise Refusal(
            f"{path} cannot be written: {error.strerror}. Choose another name or folder."
        ) from None


def _replace(path: Path, data: bytes) -> bool:
    """Write a new file and rename it. False where `path` can only be written in place."""
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        return False  # A device, a pipe, or a protected file, which a rename would get around.
    target = Path(os.path.realpath(path))
    # With a leading dot, it is never read as a part of its folder.
    partial = target.with_name(f".cutline-{uuid4().hex}")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        # The folder is protected, or the file alone is mounted in a container.
        if error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS):
            return False
        raise
    finally:
        if partial.exists():
            partial.unlink()
    return True
