// The pictures on the tiles, on a face of 60 by 80. Characters are strokes, so they need no font.

import { svg } from "./dom.js";

const INK = "#1c2333";
const RED = "#c8202b";
const GREEN = "#12733c";
const BLUE = "#1b4a9b";
const IVORY = "#fdfbf3";

/**
 * Each on a square of 100.
 * @type {Record<string, string>}
 */
const STROKES = {
  一: "M8 56L92 50",
  二: "M26 30L74 27M8 76L92 72",
  三: "M22 16L78 14M28 50L72 48M8 86L92 83",
  四: "M10 22L16 84M10 22L90 20L84 84M16 78H84M40 22Q40 50 29 60M60 22V50Q60 58 72 58",
  五: "M20 14L80 12M48 14L36 86M22 48L70 46L66 86M8 88L92 86",
  六: "M46 6L54 20M8 38L92 35M36 58Q30 76 14 90M62 58Q76 70 85 89",
  七: "M8 54L90 36M42 8V74Q42 88 56 88H86",
  八: "M37 26Q35 64 8 86M57 14Q62 64 93 84",
  九: "M42 6Q44 60 10 90M12 36L64 32Q58 60 60 78Q61 89 74 89H91V72",
  萬: "M12 14H88M35 4V22M65 4V22M26 32H74V58H26ZM26 45H74M50 32V83M16 97V70H84V92Q84 98 74 97M32 86L66 82M63 78L68 88",
  東: "M14 18H86M24 33H76V63H24ZM24 48H76M50 3V98M47 64Q34 82 8 90M53 64Q66 82 92 90",
  南: "M14 18H86M50 3V35M15 96V36H85V89Q85 96 72 95M39 47L42 56M61 47L57 56M32 60H68M30 75H70M50 60V93",
  西: "M8 14H92M15 38H85V88H15ZM39 14V48Q38 62 28 69M60 14V58Q60 66 73 66",
  北: "M37 10V92M10 38H37M8 76L37 62M61 8V78Q61 89 74 89H92V73M88 30L61 48",
  發: "M16 10H42Q32 32 5 44M15 21L24 28M54 4Q66 30 96 41M75 6L63 15M87 18L74 27M21 46H41V60H23L21 74H42Q42 93 37 96L27 94"
    + "M58 44Q58 56 52 61M58 44H74V58H88M55 70H80Q72 89 52 97M57 77Q70 91 91 97",
  中: "M12 28L18 64M12 28H88L81 64M18 61H81M50 2V99",
  梅: "M6 30H38M22 6V95M22 32Q16 54 5 66M23 42L35 54M56 5Q51 20 42 30M53 18H92M55 36L48 76H92M55 36H83Q83 84 76 94L66 92"
    + "M39 56H96M66 43L68 48M64 63L66 68",
  兰: "M30 10L39 26M70 8L60 27M16 35H84M24 60H76M8 88H92",
  竹: "M26 8Q20 30 7 44M21 30H46M30 30V94M64 8Q58 30 49 42M60 30H94M77 30V86Q77 94 64 92",
  菊: "M8 16H92M34 5V26M66 5V26M28 29Q22 44 9 54M24 39H84Q85 86 78 94L67 92M20 67H70M45 49V93M28 52L33 58M63 51L57 58"
    + "M43 69L22 86M47 69L67 84",
  春: "M20 17H80M25 31H75M8 46H92M50 4Q44 50 6 72M62 46Q74 62 95 70M33 63H67V96H33ZM33 79H67",
  夏: "M12 7H88M50 7L46 19M28 20H72V56H28ZM28 32H72M28 44H72M40 57Q30 72 13 80M36 69H70Q52 91 10 97M34 75Q58 93 92 96",
  秋: "M40 9L12 18M6 37H44M26 15V95M26 39Q18 60 5 71M27 49L40 60M55 32L51 52M91 30L81 48M68 7Q70 70 42 93M68 50Q76 80 95 92",
  冬: "M40 5Q30 26 12 38M36 18H72Q54 50 6 62M31 28Q56 54 95 60M40 65L62 73M32 83L68 95",
};

/**
 * @param {string} character
 * @param {string} colour
 * @param {[x: number, y: number, width: number, height: number]} box
 * @param {number} weight
 * @returns {SVGElement}
 */
function brush(character, colour, [x, y, width, height], weight) {
  const transform = `translate(${x} ${y}) scale(${width / 100} ${height / 100})`;
  return line(STROKES[character], colour, weight, transform);
}

/** @type {(path: string, colour: string, weight: number, transform?: string) => SVGElement} */
const line = (path, colour, weight, transform) =>
  svg("path", {
    d: path, transform, fill: "none", stroke: colour, "stroke-width": weight,
    "stroke-linecap": "round", "stroke-linejoin": "round",
  });

/** @type {(x: number, y: number, radius: number, colour: string) => SVGElement} */
const disc = (x, y, radius, colour) => svg("circle", { cx: x, cy: y, r: radius, fill: colour });

/**
 * A digit or a letter in the corner, for those who do not read the characters. The style sheet switches it.
 * @type {(text: string) => SVGElement}
 */
const cornerLabel = (text) =>
  svg("text", { x: 4, y: 14, fill: RED, style: "font: 700 14px sans-serif; opacity: var(--corner-labels)" }, text);

/** @type {Record<string, string>} */
const COLOURS = { r: RED, g: GREEN, b: BLUE };

/** For 2 to 9 dots: their radius, then each one's place and colour. */
const DOTS = [
  "12.5 30,23,g 30,55,b",
  "10 16,17,b 30,39,r 44,61,g",
  "10.5 17.5,24,b 42.5,24,g 17.5,54,g 42.5,54,b",
  "9.3 16,18,b 44,18,g 30,39,r 16,60,g 44,60,b",
  "8.8 19.5,15,g 40.5,15,g 19.5,43,r 40.5,43,r 19.5,62,r 40.5,62,r",
  "7.4 14,13,g 30,20,g 46,27,g 20.5,47,r 39.5,47,r 20.5,64,r 39.5,64,r",
  "7.7 20,14,b 40,14,b 20,30.6,b 40,30.6,b 20,47.3,b 40,47.3,b 20,64,b 40,64,b",
  "7.6 13.5,17,b 30,17,b 46.5,17,b 13.5,39,r 30,39,r 46.5,39,r 13.5,61,g 30,61,g 46.5,61,g",
];

/** For 2 to 9 bamboo: the sticks' length, then each one's place, colour and slant. */
const STICKS = [
  "27 30,22,g 30,56,g",
  "27 30,22,g 18,56,g 42,56,g",
  "27 19,22,g 41,22,g 19,56,g 41,56,g",
  "27 14,22,g 46,22,g 30,39,r 14,56,g 46,56,g",
  "27 14,22,g 30,22,g 46,22,g 14,56,g 30,56,g 46,56,g",
  "18 30,16,r 14,39,g 30,39,g 46,39,g 14,62,g 30,62,g 46,62,g",
  "27 10,22,g 23,23,g,27 37,23,g,-27 50,22,g 10,56,g 23,55,g,-27 37,55,g,27 50,56,g",
  "18 14,16,g 30,16,r 46,16,g 14,39,g 30,39,r 46,39,g 14,62,g 30,62,r 46,62,g",
];

/**
 * @param {string} layout
 * @param {boolean} isRed
 * @returns {{ size: number, x: number, y: number, colour: string, slant: string }[]}
 */
function readLayout(layout, isRed) {
  const [size, ...items] = layout.split(" ");
  return items.map((item) => {
    const [x, y, colour, slant = "0"] = item.split(",");
    return { size: Number(size), x: Number(x), y: Number(y), colour: isRed ? RED : COLOURS[colour], slant };
  });
}

/** @type {(number: number, isRed: boolean) => SVGElement[]} */
function dots(number, isRed) {
  if (number === 1) {
    const petal = (/** @type {number} */ turn) => disc(30 + 17.5 * Math.cos(turn), 39 + 17.5 * Math.sin(turn), 2.6, IVORY);
    const petals = Array.from({ length: 12 }, (_, place) => petal((place * Math.PI) / 6));
    return [disc(30, 39, 23, GREEN), ...petals, disc(30, 39, 12.5, IVORY), disc(30, 39, 10, RED), disc(30, 39, 3, IVORY)];
  }
  return readLayout(DOTS[number - 2], isRed).flatMap(({ size, x, y, colour }) => [
    disc(x, y, size, colour), disc(x, y, size * 0.6, IVORY), disc(x, y, size * 0.4, colour),
  ]);
}

/** @type {(number: number, isRed: boolean) => SVGElement[]} */
function bamboo(number, isRed) {
  if (number === 1) return bird();
  return readLayout(STICKS[number - 2], isRed).flatMap(({ size, x, y, colour, slant }) => {
    const [half, place] = [size / 2 - 1.5, `translate(${x} ${y}) rotate(${slant})`];
    return [
      line(`M0 ${1.5 - half}V${half - 1.5}`, colour, 6.5, place),
      line(`M-3 ${-half}h6M-3 0h6M-3 ${half}h6`, colour, 3.6, place),
      line(`M0 ${2.5 - half}V-2.5M0 2.5V${half - 2.5}`, IVORY, 1.2, place),
    ];
  });
}

/** @type {() => SVGElement[]} */
const bird = () => [
  line("M34 44Q47 50 53 67M32 46Q40 56 42 71", GREEN, 4),
  line("M36 41Q49 42 54 53", RED, 3.5),
  line("M22 50L20 62M28 51L28 62M10 63H33", RED, 2.2),
  svg("path", { d: "M14 20Q14 11 22 11Q30 12 29 23Q41 29 41 45Q30 56 18 48Q9 39 16 27Z", fill: GREEN }),
  svg("path", { d: "M22 30Q35 30 38 44Q24 45 22 30Z", fill: BLUE, stroke: IVORY, "stroke-width": 1.3 }),
  svg("path", { d: "M15 17L6 21L15 23ZM21 12L24 4L27 9L33 7L28 15Z", fill: RED }),
  disc(20, 18, 2.2, IVORY),
];

/** @type {(number: number, isRed: boolean) => SVGElement[]} */
const characters = (number, isRed) => [
  brush("一二三四五六七八九"[number - 1], isRed ? RED : INK, [14, 7, 36, 27], 13),
  brush("萬", RED, [11, 38, 38, 33], 8.5),
  cornerLabel(String(number)),
];

/** @type {(number: number) => SVGElement[]} */
function honour(number) {
  if (number <= 4) return [brush("東南西北"[number - 1], INK, [8, 17, 44, 49], 9.5), cornerLabel("ESWN"[number - 1])];
  if (number === 5) return [line("M12 13H48V65H12Z", BLUE, 3.5), line("M18 23L22 19H38L42 23V55L38 59H22L18 55Z", BLUE, 1.6)];
  return [number === 6 ? brush("發", GREEN, [7, 13, 46, 52], 8.5) : brush("中", RED, [9, 10, 42, 58], 11)];
}

/** @type {(number: number) => SVGElement[]} */
function flower(number) {
  const colour = ["#d9487c", "#7d52c2", "#4a9c48", "#e19a12", "#ea7fa5", "#dd4a35", "#d4761c", "#4f93cf"][number - 1];
  const petal = (/** @type {number} */ turn) => disc(38 + 7.5 * Math.sin(turn), 56 - 7.5 * Math.cos(turn), 5.5, colour);
  return [
    brush("梅兰竹菊春夏秋冬"[number - 1], number <= 4 ? BLUE : RED, [7, 6, 34, 34], 9),
    line("M9 70Q18 60 32 58M17 63Q12 57 13 50", GREEN, 3),
    ...[0, 1, 2, 3, 4].map((place) => petal((place * 2 * Math.PI) / 5)),
    disc(38, 56, 3.6, "#ffe58a"),
  ];
}

/**
 * The whole tile.
 * @param {Tile} tile
 * @returns {SVGElement[]}
 */
export function face(tile) {
  const [isRed, suit] = [tile[0] === "0", tile[1]];
  /** @type {(height: number, fill: string) => SVGElement} */
  const slab = (height, fill) => svg("rect", { x: 0.8, y: 0.8, width: 58.4, height, rx: 6, fill });
  const outline = svg("rect", { x: 0.8, y: 0.8, width: 58.4, height: 78.4, rx: 6, fill: "none", stroke: "#0006" });
  if (suit === "x") return [slab(78.4, "#e8e1cb"), slab(73, "#dd9a33"), outline];
  /** @type {Record<string, (number: number, isRed: boolean) => SVGElement[]>} */
  const pictures = { m: characters, p: dots, s: bamboo, z: honour, f: flower };
  const picture = pictures[suit](isRed ? 5 : Number(tile[0]), isRed);
  // The dot marks a red five for those who cannot tell its colour.
  return [slab(78.4, "#d6cdb2"), slab(75, isRed ? "#ffe3d8" : IVORY), outline, ...picture, ...(isRed ? [disc(suit === "m" ? 53 : 30, 8, 3, RED)] : [])];
}
