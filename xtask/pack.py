"""Packs what a tour drew for the manual: each picture as a JPEG, and each film as a GIF.

Usage: pack.py DRAWN_FOLDER IMAGES_FOLDER
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from PIL import Image

# The tour takes 12 frames a second.
FRAME_MILLISECONDS = 80
MOST_BYTES = 3_000_000


def pack_film(frames: list[Image.Image], file: Path) -> None:
    """Gives all frames one palette and no dither, so that what stands still costs nothing."""
    samples = frames[::4]
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for row, frame in enumerate(samples):
        strip.paste(frame, (0, row * height))
    # The commonest colours keep the sky smooth, and the farthest apart keep the thin outlines and brief ghosts.
    common = strip.quantize(160, kmeans=2).getpalette() or []
    rare = strip.quantize(95, Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette(common[: 3 * 160] + rare[: 3 * 95])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(file, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0, optimize=True)


def main(drawn: Path, images: Path) -> None:
    images.mkdir(parents=True, exist_ok=True)
    films = defaultdict(list)
    for file in sorted(drawn.glob("*.png")):
        picture = Image.open(file).convert("RGB")
        if frame := re.fullmatch(r"(.+)-\d{4}", file.stem):
            films[frame[1]].append(picture)
        else:
            picture.save(images / f"{file.stem}.jpg", quality=85, optimize=True)
    for name, frames in films.items():
        pack_film(frames, images / f"{name}.gif")
    total = sum(file.stat().st_size for file in images.iterdir())
    print(f"{images} holds {total:,} bytes")
    if total > MOST_BYTES:
        sys.exit(f"that is over the limit of {MOST_BYTES:,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
