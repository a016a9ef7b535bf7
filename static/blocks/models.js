// Blocks that are not cubes, as a few small boxes: [block whose texture it wears, from, to],
// in sixteenths. `luck` is a number from 0 to 1 that is fixed for the cell.

const PETALS = ["red_concrete", "flower", "yellow_concrete", "white_concrete", "pink_concrete"];

function bloom(x, z, height, petals) {
  return [
    ["sapling", [x, 0, z], [x + 1, height, z + 1]],
    [petals, [x - 1, height, z - 1], [x + 2, height + 2, z + 2]],
  ];
}

export const MODELS = {
  flower(luck) {
    const petals = PETALS[Math.floor(luck * PETALS.length)];
    const shift = Math.floor(luck * 97) % 3;
    return [
      ...bloom(3 + shift, 4, 7, petals),
      ...bloom(11, 6 + shift, 5, petals),
      ...bloom(6, 12 - shift, 4, petals),
    ];
  },
  sapling: () => [
    ["log", [7, 0, 7], [9, 6, 9]],
    ["sapling", [4, 6, 4], [12, 11, 12]],
    ["sapling", [6, 11, 6], [10, 14, 10]],
  ],
  torch: () => [
    ["log", [7, 0, 7], [9, 9, 9]],
    ["torch", [6, 9, 6], [10, 13, 10]],
  ],
  lantern: () => [
    ["black_concrete", [2, 0, 2], [14, 2, 14]],
    ["lantern", [3, 2, 3], [13, 12, 13]],
    ["black_concrete", [2, 12, 2], [14, 14, 14]],
    ["black_concrete", [6, 14, 6], [10, 16, 10]],
  ],
  sign: () => [
    ["log", [7, 0, 7], [9, 7, 9]],
    ["planks", [1, 7, 7], [15, 15, 9]],
  ],
};
