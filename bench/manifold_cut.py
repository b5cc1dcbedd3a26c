"""Times Manifold's fastest route to a wall with holes: a 2D boolean, an extrusion and the mesh.

Takes the holes as JSON, and prints the microseconds for one cut and the volume that is left.
"""

import json
import sys
import time

import numpy as np
from manifold3d import CrossSection

CUTS = 500
ROUNDS = 7


def main() -> None:
    holes = [np.array(ring) for ring in json.loads(sys.argv[1])]
    wall = CrossSection.square((6, 4))
    best = float("inf")
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(CUTS):
            solid = (wall - CrossSection(holes)).extrude(0.2)
            solid.to_mesh()
        best = min(best, time.perf_counter() - start)
    print(json.dumps([best / CUTS * 1e6, solid.volume()]))


if __name__ == "__main__":
    main()
