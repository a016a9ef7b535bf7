// Answers tests/casual/test_rules.py with the browser's own rules.
import { readFileSync } from "node:fs";
import { drawStart, Line, MOVE_LENGTH } from "../../static/casual/record.js";
import { DIRECTIONS, slide } from "../../static/duels/rules.js";

/** @type {{rows: number, columns: number, boards: number[][], dice: number[], steps: number}[]} */
const asked = JSON.parse(readFileSync(0, "utf8"));

const answers = asked.map(({ rows, columns, boards, dice, steps }) => {
  const random = () => dice.pop();
  const start = drawStart({ rows, columns }, random);
  const line = new Line({ columns, start });
  const stops = [];
  for (let step = 0; step < steps; step++) {
    const back = line.isBlocked || random() < 0.01 ? 1 + Math.floor(random() * 100) : 0;
    if (back) {
      stops.push({ moves: line.moves, ...line.position, isBlocked: line.isBlocked });
      line.follow(line.moves.slice(0, -MOVE_LENGTH * back));
    } else {
      line.follow(line.moves + (line.draw(DIRECTIONS[Math.floor(random() * 4)], random) ?? ""));
    }
  }
  const slides = boards.map((cells) => DIRECTIONS.map((way) => slide(cells, way, columns)));
  return { start, stops, slides };
});
console.log(JSON.stringify(answers));
