"""Where things fall in a picture, which has no perspective."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# Where the viewer stands: a compass bearing, and how steeply they look down, in degrees. From a
# side they look straight on, so that the axes give every block's place, however far back it is.
VIEWS = {
    "north": (0, 0),
    "northeast": (40, 30),
    "east": (90, 0),
    "southeast": (140, 30),
    "south": (180, 0),
    "southwest": (220, 30),
    "west": (270, 0),
    "northwest": (320, 30),
    "top": (180, 90),
}


@dataclass(frozen=True)
class Camera:
    axes: Floats  # Right, down and ahead.
    scale: float = 1.0  # Pixels for a block.
    origin: tuple[float, float] = (0.0, 0.0)  # The pixel of the box's lowest north-west corner.

    @classmethod
    def at(cls, view: str) -> "Camera":
        bearing, tilt = np.radians(VIEWS[view]) - 1e-4  # A ray along an axis would divide by 0.
        back = np.array([np.sin(bearing), np.tan(tilt), -np.cos(bearing)])  # North is towards -z.
        ahead = -back / np.linalg.norm(back)
        right = np.array([-np.cos(bearing), 0, -np.sin(bearing)])
        return cls(np.array([right, np.cross(ahead, right), ahead]))

    def pixels_of(self, points: ArrayLike) -> Floats:
        return np.asarray(points) @ self.axes[:2].T * self.scale + self.origin

    def centred(self, points: Floats, scale: float, on: ArrayLike) -> "Camera":
        flat = points @ self.axes[:2].T * scale
        x, y = np.asarray(on) - (flat.min(axis=0) + flat.max(axis=0)) / 2
        return Camera(self.axes, scale, (x, y))

    def for_rays(self, oversampling: float, distance: float) -> Floats:
        right, down, ahead = self.axes
        first = -(self.origin[0] * right + self.origin[1] * down) / self.scale - ahead * distance
        step = 1 / (self.scale * oversampling)
        return np.array([first, right * step, down * step, ahead])
