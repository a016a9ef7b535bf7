// Keeps labels from covering each other.

const GAP = 2;
const HIGHEST_LIFT = 64; // Any further from its subject, a label would seem to be another's.

/**
 * Takes labels, the most wanted first, each standing on its point. One that would cover an earlier
 * one is lifted above it. Gives each one's lift in pixels, or null if there is no room for it.
 * @param {{x: number, y: number, width: number, height: number}[]} labels
 */
export function lifts(labels) {
  /** @type {typeof labels} */
  const placed = [];
  return labels.map((label) => {
    const beside = placed.filter(
      ({ x, width }) => Math.abs(x - label.x) < (width + label.width) / 2,
    );
    let foot = label.y;
    for (const other of beside.sort((a, b) => b.y - a.y)) {
      const overlaps = foot > other.y - other.height - GAP && foot - label.height < other.y + GAP;
      if (overlaps) foot = other.y - other.height - GAP;
    }
    if (label.y - foot > HIGHEST_LIFT) return null;
    placed.push({ ...label, y: foot });
    return label.y - foot;
  });
}
