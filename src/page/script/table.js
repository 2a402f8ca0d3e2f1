// Draws the table, 1000 wide around its centre. Each seat is drawn as the bottom one, then turned to its side.

import { classes, svg } from "./dom.js";
import { playerName, roundName, signed, unsigned, verbName } from "./names.js";
import { words } from "./settings.js";
import { BACK, TALL, drawMelds, drawTile } from "./tiles.js";

/** @typedef {import("./replay.js").Scene} Scene */

const RIVER_TILE = 46;
const RIVER_COLUMNS = 6;
const RIVER_ROWS = 4;
/** Half the width of the box in the middle. */
const CENTRE = 138;
/** The line that the hands stand on, and where along it they may lie. */
const EDGE = 492;
const HAND_START = -404;
const HAND_END = 490;
const HAND_TILE = { own: 60, other: 46 };
const SMALL_TILE = 32;

/**
 * @param {Scene} scene
 * @returns {SVGElement}
 */
export function drawTable(scene) {
  const seats = scene.table.seats.map((_, seat) => seat);
  return svg(
    "svg",
    { class: "table", viewBox: "-500 -500 1000 1000", role: "img", "aria-label": words.table },
    drawCentre(scene),
    ...seats.map((seat) => drawSeat(scene, seat)),
    drawWaits(scene),
  );
}

/** @type {(scene: Scene, seat: number) => number} 0 at the bottom, 1 on the right, 2 opposite, 3 on the left. */
const sideOf = (scene, seat) => (seat - scene.bottom + 4) % 4;

/** @type {(name: string, x: number, y: number, text: string) => SVGElement} */
const label = (name, x, y, text) => svg("text", { class: name, x, y }, text);

/**
 * @param {Scene} scene
 * @returns {SVGElement}
 */
function drawCentre({ hand, table }) {
  const sticks = [hand.honba > 0 && words.honba(hand.honba), table.deposits > 0 && words.deposits(table.deposits)];
  const hasMore = table.indicators.length > 0;
  const width = Math.min(34, 170 / table.indicators.length);
  const start = (-width * table.indicators.length) / 2;
  return svg(
    "g",
    { class: "centre" },
    svg("rect", { x: 4 - CENTRE, y: 4 - CENTRE, width: 2 * CENTRE - 8, height: 2 * CENTRE - 8, rx: 16 }),
    label("round", 0, hasMore ? -58 : -20, roundName(hand)),
    label("left", 0, hasMore ? -22 : 24, words.left(table.left)),
    svg("g", { class: "indicators" }, ...table.indicators.map((tile, place) => drawTile(tile, start + place * width, 46, width))),
    label("sticks", 0, 66, sticks.filter(Boolean).join(" · ")),
  );
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @returns {SVGElement}
 */
function drawSeat(scene, seat) {
  const { setAside, status } = scene.table.seats[seat];
  const side = sideOf(scene, seat);
  const asideLine = side === 0 ? 373 : 402;
  return svg(
    "g",
    { class: "seat", "data-seat": seat, "data-side": side, transform: `rotate(${-90 * side})` },
    drawScore(scene, seat),
    status === "riichi" && svg("g", { class: "stick" },
      svg("rect", { x: -46, y: 84, width: 92, height: 9, rx: 4 }), svg("circle", { cy: 88.5, r: 3.2 })),
    drawRiver(scene, seat),
    drawName(scene, seat),
    svg("g", { class: "set-aside" },
      ...setAside.map((tile, place) => drawTile(tile, CENTRE + 12 + place * SMALL_TILE, asideLine, SMALL_TILE))),
    drawHand(scene, seat),
    drawCall(scene, seat),
  );
}

/**
 * Text opposite the reader is turned over, so that it is not upside down.
 * @type {(scene: Scene, seat: number, x: number, y: number) => string}
 */
const readable = (scene, seat, x, y) => `translate(${x} ${y}) rotate(${sideOf(scene, seat) === 2 ? 180 : 0})`;

/**
 * @param {Scene} scene
 * @param {number} seat
 * @returns {SVGElement}
 */
function drawScore(scene, seat) {
  const { hand, table, move, isEnd } = scene;
  const score = isEnd && hand.outcome ? hand.outcome.scores[seat] : table.seats[seat].score;
  return svg(
    "g",
    { class: classes({ score: true, dealer: seat === hand.dealer }) },
    move?.[0] === seat && svg("rect", { class: "turn", x: -100, y: 129, width: 200, height: 5, rx: 2 }),
    svg("text", { transform: readable(scene, seat, 0, 112) },
      svg("tspan", { class: "wind" }, words.windLetters[hand.winds[seat]]),
      svg("tspan", { class: "points", dx: 10 }, unsigned(score))),
  );
}

/**
 * The name stands in the corner on its player's left.
 * @param {Scene} scene
 * @param {number} seat
 * @returns {SVGElement}
 */
function drawName(scene, seat) {
  const player = scene.hand.players[seat];
  const [name, isFalse] = [playerName(scene.listed, player), scene.table.seats[seat].status === "falseWin"];
  const side = sideOf(scene, seat);
  return svg(
    "g",
    { class: "name", "data-player": player, transform: readable(scene, seat, -246, side === 0 ? 352 : 388) },
    svg("title", {}, name),
    svg("rect", { x: -102, y: -21, width: 204, height: 42, rx: 21, class: isFalse && "false-win" }),
    svg("circle", { cx: -83, r: 7, class: `player-${player % 4}` }),
    label("", 9, 0, shortened(name, 12)),
  );
}

/**
 * @param {string} name
 * @param {number} room In narrow letters; a Chinese character takes two.
 * @returns {string}
 */
function shortened(name, room) {
  const letters = [...name];
  /** @type {(text: string[]) => number} */
  const length = (text) => text.reduce((sum, letter) => sum + (/[^ -\u2e7f]|[MWmw@]/u.test(letter) ? 2 : 1), 0);
  if (length(letters) <= room) return name;
  while (length(letters) > room - 1) letters.pop();
  return `${letters.join("")}…`;
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @returns {SVGElement}
 */
function drawRiver({ table, hand, step, isEnd }, seat) {
  const { river } = table.seats[seat];
  const [mover, verb] = hand.moves[(isEnd ? step - 1 : step) - 1] ?? [];
  const isOnOffer = mover === seat && (verb === "discard" || verb === "riichi");
  let x = 0;
  const tiles = river.map(({ tile, wasDrawn, isRiichi, isCalled }, place) => {
    const row = Math.min(Math.floor(place / RIVER_COLUMNS), RIVER_ROWS - 1);
    if (place === row * RIVER_COLUMNS) x = -CENTRE;
    const marks = classes({ "was-drawn": wasDrawn, called: isCalled, latest: isOnOffer && place === river.length - 1 });
    const drawn = drawTile(tile, x, CENTRE + 2 + (row + 1) * RIVER_TILE * TALL, RIVER_TILE, { isSideways: isRiichi, marks });
    x += isRiichi ? RIVER_TILE * TALL : RIVER_TILE;
    return drawn;
  });
  return svg("g", { class: "river" }, ...tiles);
}

/**
 * @param {Scene} scene
 * @param {number} seat
 * @returns {SVGElement}
 */
function drawHand(scene, seat) {
  const { hand, drawn, melds } = scene.table.seats[seat];
  const isHidden = scene.isHidden(seat);
  const width = seat === scene.bottom ? HAND_TILE.own : HAND_TILE.other;
  const laid = drawMelds(melds, HAND_TILE.other, isHidden);
  const win = scene.isEnd ? scene.hand.outcome?.wins.find(({ winner }) => winner === seat) : undefined;
  const last = win?.tile || drawn;
  const tiles = last === "" ? hand : [...hand, last];
  // Four kans are longer than a side.
  const shrink = Math.min(1, (HAND_END - HAND_START) / ((hand.length + 1.3) * width + laid.length));
  const start = seat === scene.bottom ? HAND_START : HAND_START + 60 * Number(melds.length < 3);
  /** @type {(place: number) => number} */
  const left = (place) => start / shrink + (place + (place === hand.length ? 0.25 : 0)) * width;
  /** @type {(tile: Tile, place: number) => SVGElement} */
  const held = (tile, place) =>
    drawTile(isHidden ? BACK : tile, left(place), 0, width, { marks: win && place === hand.length ? "latest" : "" });
  const advice = scene.decision?.seat === seat && !isHidden ? drawAdvice(scene.decision, tiles, left, width) : [];
  return svg(
    "g",
    { transform: `translate(0 ${EDGE}) scale(${shrink})` },
    svg("g", { class: "held" }, ...tiles.map(held)),
    svg("g", { class: "melds", transform: `translate(${HAND_END / shrink - laid.length} 0)` }, ...laid.tiles),
    ...advice,
  );
}

/**
 * A bar over each tile for what its discard is worth, and a frame round the one that was played.
 * @param {Decision} decision
 * @param {Tile[]} tiles
 * @param {(place: number) => number} left
 * @param {number} width
 * @returns {SVGElement[]}
 */
function drawAdvice({ choices, played, verdict }, tiles, left, width) {
  return choices.flatMap((choice, rank) => {
    const place = tiles.lastIndexOf(choice.tiles);
    if (place < 0) return [];
    const [x, top, height] = [left(place), -width * TALL, 2 + 0.3 * choice.worth];
    const bar = { class: classes({ bar: true, best: rank === 0 }), x: x + width * 0.3, y: top - 3 - height, width: width * 0.4, height };
    const frame = { class: `played ${verdict}`, x: x + 1, y: top, width: width - 2, height: -top, rx: 6 };
    return [svg("rect", bar), ...(rank === played ? [svg("rect", frame)] : [])];
  });
}

/**
 * @param {Scene} scene
 * @returns {SVGElement | false}
 */
function drawWaits({ table, bottom, isEnd }) {
  const { waits, status } = table.seats[bottom];
  const width = Math.min(34, 190 / waits.length);
  return waits.length > 0 && !isEnd && status !== "falseWin" && svg(
    "g",
    { class: "waits" },
    label("", -340, 258, words.waits),
    ...waits.map((tile, place) => drawTile(tile, -340 + place * width, 322, width)),
  );
}

/**
 * What the seat calls out, or at the end what it gains, in front of its hand.
 * @param {Scene} scene
 * @param {number} seat
 * @returns {SVGElement | false}
 */
function drawCall(scene, seat) {
  const { move, isEnd, listed, hand: { outcome } } = scene;
  let [text, kind] = ["", "call"];
  if (isEnd && outcome) {
    const [win, gain] = [outcome.wins.find(({ winner }) => winner === seat), outcome.payments[seat] + outcome.penalties[seat]];
    const call = win && (win.from === seat ? words.selfDrawn : words.verbs.win);
    [text, kind] = [[call, gain !== 0 && signed(gain)].filter(Boolean).join(" "), gain < 0 ? "call loss" : "call"];
  } else if (move?.[0] === seat && move[1] !== "draw" && move[1] !== "discard") {
    text = verbName(move[1], listed.rules);
  }
  const width = 30 + [...text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 30 : 17.5), 0);
  return text !== "" && svg(
    "g",
    { class: kind, transform: readable(scene, seat, 0, seat === scene.bottom ? 378 : 398) },
    svg("rect", { x: -width / 2, y: -27, width, height: 54, rx: 27 }),
    label("", 0, 0, text),
  );
}
