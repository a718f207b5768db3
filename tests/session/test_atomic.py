import os
import sys
from pathlib import Path

import pytest

from estimgui.session.atomic import write_together, write_whole
from estimgui.text.messages import InputError


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    (real := tmp_path / "real").write_bytes(b"old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    write_whole(link, b"new")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert contents(tmp_path) == {"real": b"new", "link": b"new"}


def test_a_file_that_cannot_be_written_leaves_the_others_whole(tmp_path):
    (first := tmp_path / "a").write_bytes(b"old")
    with pytest.raises(InputError, match="Could not save b"):
        write_together({first: b"new", tmp_path / "missing" / "b": b"new"})
    assert contents(tmp_path) == {"a": b"old"}


def test_a_file_that_a_spreadsheet_holds_open_leaves_the_others_whole(tmp_path, monkeypatch):
    def replace(draft, target):
        if target.name == "c":
            raise PermissionError(13, "Access is denied")
        os.replace(draft, target)

    write_together({tmp_path / name: b"old" for name in "ac"})
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(InputError, match="Could not save c"):
        write_together({tmp_path / name: b"new" for name in "abc"})
    assert contents(tmp_path) == {"a": b"old", "c": b"old"}


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(InputError, match="folder or a device"):
        write_whole(tmp_path, b"")
