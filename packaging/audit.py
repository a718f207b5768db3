"""Checks that a bundle needs nothing that an old, bare machine lacks."""

import re
from pathlib import Path

import pefile  # type: ignore[import-not-found]
from contents import LINUX_LIBRARIES
from workspace import files_under, require, run

# What RHEL 9 provides. Ubuntu 22.04 has these or newer.
_NEWEST_SYMBOLS = {"GLIBC": (2, 34), "GLIBCXX": (3, 4, 29), "CXXABI": (1, 3, 13), "GCC": (7, 0, 0)}
# Parts of Windows 10 itself. Wine supplies many more, so a run under Wine proves nothing here.
_WINDOWS_LIBRARIES = {
    *("advapi32", "authz", "bcrypt", "bcryptprimitives", "comctl32", "comdlg32", "d2d1", "d3d9"),
    *("d3d11", "d3d12", "dwmapi", "dwrite", "dxgi", "gdi32", "imm32", "iphlpapi", "kernel32"),
    *("mpr", "netapi32", "ntdll", "ole32", "oleaut32", "rpcrt4", "setupapi", "shell32"),
    "uiautomationcore",
    *("shlwapi", "user32", "userenv", "uxtheme", "version", "winmm", "ws2_32", "wtsapi32"),
}


def audit_linux(bundle: Path) -> str:
    """Return the newest glibc that the bundle asks for."""
    present = {path.name for path in bundle.rglob("*") if path.exists()} | LINUX_LIBRARIES.keys()
    newest_glibc: tuple[int, ...] = ()
    for path in [bundle / "estimgui", *(p for p in files_under(bundle) if ".so" in p.name)]:
        headers = run("objdump", "--private-headers", path, env={"LC_ALL": "C"})
        missing = set(re.findall(r"NEEDED +(\S+)", headers)) - present
        require(not missing, f"{path.name} needs {sorted(missing)}, which a desktop may lack.")
        references = headers.partition("Version References:")[2]
        for family, text in re.findall(rf" ({'|'.join(_NEWEST_SYMBOLS)})_([\d.]+)", references):
            version = tuple(map(int, text.split(".")))
            require(version <= _NEWEST_SYMBOLS[family], f"{path.name} needs {family} {text}.")
            if family == "GLIBC":
                newest_glibc = max(newest_glibc, version)
    return ".".join(map(str, newest_glibc))


def audit_windows(bundle: Path) -> None:
    binaries = [path for path in files_under(bundle) if path.suffix in {".exe", ".dll", ".pyd"}]
    present = {path.stem.lower() for path in binaries} | _WINDOWS_LIBRARIES
    imports = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
    for path in binaries:
        with pefile.PE(path, fast_load=True) as image:
            image.parse_data_directories([imports], import_dllnames_only=True)
            entries = getattr(image, "DIRECTORY_ENTRY_IMPORT", [])
            needed = {Path(entry.dll.decode().lower()).stem for entry in entries}
        missing = sorted(name for name in needed - present if not name.startswith("api-ms-win-"))
        require(not missing, f"{path.name} needs {missing}, which Windows may lack.")
