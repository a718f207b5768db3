"""The Windows installer: one WiX source, compiled by WiX 3 on Windows and by wixl elsewhere."""

import os
import uuid
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

from toolchain import conda_tool
from workspace import CACHE, HOST, PUBLISHER, SUMMARY, emptied, require, run

# Windows knows that two installers are the same product by this code. It must never change.
UPGRADE_CODE = uuid.UUID("6f1c2b7e-93d4-4a58-b0e1-5c7a8d24f3b9")
_PROGRAM = "[INSTALLDIR]estimgui.exe"
_REGISTRY = {
    r"Software\Classes\.estim": "estimgui.Session",
    r"Software\Classes\estimgui.Session": "estimgui session or lesson",
    r"Software\Classes\estimgui.Session\DefaultIcon": f"{_PROGRAM},0",
    r"Software\Classes\estimgui.Session\shell\open\command": f'"{_PROGRAM}" "%1"',
    r"Software\Microsoft\Windows\CurrentVersion\App Paths\estimgui.exe": _PROGRAM,
}
_PROPERTIES = {
    "ARPCOMMENTS": SUMMARY,
    "ARPNOMODIFY": "1",
    "ARPPRODUCTICON": "estimgui.ico",
    # wixl records no file versions. Without this, an upgrade would judge the old DLLs newer,
    # skip ours, and then remove the old ones too.
    "REINSTALLMODE": "amus",
}


def make_msi(bundle: Path, version: str, icon: Path, output: Path) -> None:
    work = emptied(CACHE / "windows/msi")
    source = work / "estimgui.wxs"
    ElementTree(_describe(bundle, version, icon)).write(source, encoding="utf-8")
    if HOST == "windows":
        require("WIX" in os.environ, "Install the WiX Toolset 3.14, which sets WIX.")
        wix = Path(os.environ["WIX"], "bin")
        run(wix / "candle", "-arch", "x64", source, cwd=work)
        # These checks expect per-user shortcuts, and object to the reinstall mode.
        skipped = [f"-sice:ICE{number}" for number in (38, 40, 43, 57, 61)]
        run(wix / "light", *skipped, "-spdb", "-out", output, "estimgui.wixobj", cwd=work)
    else:
        run(conda_tool("msitools") / "wixl", "--arch", "x64", "--output", output, source)


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    return SubElement(parent, tag, attributes)


def _describe(bundle: Path, version: str, icon: Path) -> Element:
    wix = Element("Wix", xmlns="http://schemas.microsoft.com/wix/2006/wi")
    product = _add(wix, "Product", Id="*", Name="estimgui", Version=version, Language="1033")
    product.attrib |= {"Manufacturer": PUBLISHER, "UpgradeCode": str(UPGRADE_CODE).upper()}
    _add(product, "Package", InstallerVersion="500", Compressed="yes", InstallScope="perMachine")
    _add(product, "Media", Id="1", Cabinet="estimgui.cab", EmbedCab="yes")
    _add(
        product,
        "MajorUpgrade",
        AllowSameVersionUpgrades="yes",
        DowngradeErrorMessage="A newer estimgui is installed. Remove it first.",
    )
    _add(product, "Icon", Id="estimgui.ico", SourceFile=str(icon))
    for name, value in _PROPERTIES.items():
        _add(product, "Property", Id=name, Value=value)

    target = _add(product, "Directory", Id="TARGETDIR", Name="SourceDir")
    programs = _add(target, "Directory", Id="ProgramFiles64Folder")
    _add_files(_add(programs, "Directory", Id="INSTALLDIR", Name="estimgui"), bundle, bundle)
    _add_shell_entries(_add(target, "Directory", Id="ProgramMenuFolder"))

    feature = _add(product, "Feature", Id="Complete", Level="1")
    for component in target.iter("Component"):
        _add(feature, "ComponentRef", Id=component.attrib["Id"])
    return wix


def _add_component(directory: Element, name: str) -> Element:
    """A component whose identity follows from its name, and so is the same in every release."""
    guid = uuid.uuid5(UPGRADE_CODE, name)
    return _add(directory, "Component", Id=f"c{guid.hex}", Guid=str(guid).upper(), Win64="yes")


def _add_files(directory: Element, folder: Path, bundle: Path) -> None:
    for path in sorted(folder.iterdir()):
        name = path.relative_to(bundle).as_posix()
        key = uuid.uuid5(UPGRADE_CODE, name).hex
        if path.is_dir():
            _add_files(_add(directory, "Directory", Id=f"d{key}", Name=path.name), path, bundle)
        else:
            component = _add_component(directory, name)
            _add(component, "File", Id=f"f{key}", Name=path.name, Source=str(path), KeyPath="yes")


def _add_shell_entries(start_menu: Element) -> None:
    component = _add_component(start_menu, "Start menu entry and file association")
    _add(
        component,
        "Shortcut",
        Id="StartMenuEntry",
        Name="estimgui",
        Description=SUMMARY,
        Target=_PROGRAM,
    )
    for path, value in _REGISTRY.items():
        entry = _add(component, "RegistryValue", Root="HKLM", Key=path, Type="string", Value=value)
    entry.set("KeyPath", "yes")
