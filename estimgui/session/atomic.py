"""Writing that cannot half happen. Every file that the app saves goes through here."""

import errno
import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from estimgui.text.messages import InputError


def write_whole(path: Path, data: bytes) -> None:
    """The file is replaced entirely, or left as it was."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """All the files are replaced, or all are left as they were. A link is followed."""
    targets = {path: Path(os.path.realpath(path)) for path in files}
    try:
        with ExitStack() as drafts, ExitStack() as undo:
            new, old = dict[Path, Path](), dict[Path, Path]()
            for path, target in targets.items():
                new[path] = _draft(target, files[path], drafts)
                if len(files) > 1 and target.exists():
                    old[path] = _draft(target, target.read_bytes(), drafts)
            # Renaming can still fail: Windows refuses while a spreadsheet has the file open.
            for path, target in targets.items():
                new[path].replace(target)
                if path in old:
                    undo.callback(old[path].replace, target)
                elif len(files) > 1:
                    undo.callback(target.unlink)
            undo.pop_all()
    except OSError as error:
        raise InputError(
            f"Could not save {path.name} in {path.parent}: {error.strerror}. "
            "Nothing is lost; close any program that has the file open, or choose another folder."
        ) from None


def _draft(target: Path, data: bytes, drafts: ExitStack) -> Path:
    """A complete hidden file beside the target, with the target's permissions."""
    is_there = target.exists()
    if is_there and not target.is_file():
        raise OSError(errno.EINVAL, "That name belongs to a folder or a device")
    if is_there and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only")
    draft = target.with_name(f".estimgui-{os.urandom(6).hex()}.tmp")
    with draft.open("xb") as file:
        drafts.callback(draft.unlink, missing_ok=True)
        if is_there:
            # A memory stick has no permissions, and a user may not be in the file's group.
            with suppress(OSError):
                shutil.copymode(target, draft)
                if (group := target.stat().st_gid) != draft.stat().st_gid:
                    shutil.chown(draft, group=group)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return draft
