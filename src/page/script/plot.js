// The plot of a game's scores.

import { svg } from "./dom.js";
import { playerName, unsigned } from "./names.js";
import { tableAt } from "./replay.js";
import { words } from "./settings.js";

const PLOT_HEIGHT = 220;
const PLOT_MARGIN = { left: 50, right: 14, top: 10, bottom: 24 };

/**
 * A player's score before the first hand that they played, and after each, by the number of hands so far.
 * @param {Game} game
 * @param {number} player
 * @returns {[hands: number, score: number][]}
 */
function scoresOf(game, player) {
  /** @type {[number, number][]} */
  const scores = [];
  game.hands.forEach((hand, place) => {
    const seat = hand.players.indexOf(player);
    if (seat < 0) return;
    if (scores.length === 0) scores.push([place, tableAt(hand, 0).seats[seat].score]);
    if (hand.outcome) scores.push([place + 1, hand.outcome.scores[seat]]);
  });
  return scores;
}

/**
 * Round numbers that reach from below `low` to above `high`.
 * @param {number} low
 * @param {number} high
 * @returns {number[]}
 */
function gridValues(low, high) {
  const rough = Math.max(high - low, 5) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / gap);
  return Array.from({ length: Math.max(Math.ceil(high / gap) - first + 1, 2) }, (_, place) => (first + place) * gap);
}

/**
 * @param {ListedGame} listed
 * @param {Game} game
 * @param {number} width In pixels, about.
 * @returns {SVGElement}
 */
export function drawPlot(listed, game, width) {
  const lines = listed.players.map((_, player) => scoresOf(game, player));
  const scores = lines.flat().map(([, score]) => score);
  const grid = gridValues(Math.min(...scores), Math.max(...scores));
  const { left, right, top, bottom } = PLOT_MARGIN;
  const [low, high] = [grid[0], grid[grid.length - 1]];
  /** @type {(hands: number) => number} */
  const x = (hands) => left + ((width - left - right) * hands) / game.hands.length;
  /** @type {(score: number) => number} */
  const y = (score) => top + ((PLOT_HEIGHT - top - bottom) * (high - score)) / (high - low);
  const handsToALabel = Math.ceil((game.hands.length * 30) / (width - left));
  /** @type {(hand: Hand, place: number) => SVGElement | false} */
  const handLabel = ({ round }, place) => place % handsToALabel === 0 &&
    svg("text", { x: x(place + 1), y: PLOT_HEIGHT - 6, "text-anchor": "middle" }, `${words.windLetters[(round >> 2) % 4]}${(round % 4) + 1}`);
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${PLOT_HEIGHT}`, role: "img", "aria-label": words.scores },
    ...grid.flatMap((score) => [
      svg("line", { x1: left, x2: width - right, y1: y(score), y2: y(score) }),
      svg("text", { x: left - 6, y: y(score) + 4, "text-anchor": "end" }, unsigned(score)),
    ]),
    ...game.hands.map(handLabel),
    ...lines.map((points, player) =>
      svg("g", { class: `player-${player % 4}` },
        svg("polyline", { points: points.map(([hands, score]) => `${x(hands)},${y(score)}`).join(" ") }),
        ...points.map(([hands, score]) =>
          svg("circle", { cx: x(hands), cy: y(score), r: 3 }, svg("title", {}, `${playerName(listed, player)}: ${score}`))))),
  );
}
