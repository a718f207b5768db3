"""Every icon format that the systems want, drawn from the one SVG."""

import io
from pathlib import Path

import resvg_py  # type: ignore[import-not-found]
from PIL import Image

SIZES = (16, 24, 32, 48, 64, 128, 256)


def draw_icons(svg: Path, folder: Path) -> None:
    def drawn(size: int) -> Image.Image:
        png = resvg_py.svg_to_bytes(svg_path=str(svg), width=size, skip_system_fonts=True)
        return Image.open(io.BytesIO(png))

    images = [drawn(size) for size in SIZES]
    for image in images:
        image.save(folder / f"{image.width}.png")
    images[-1].save(folder / "estimgui.ico", append_images=images[:-1])
    drawn(1024).save(folder / "estimgui.icns")
    (folder / "estimgui.svg").write_bytes(svg.read_bytes())
