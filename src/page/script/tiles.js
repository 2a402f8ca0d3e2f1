// Lays tiles down: alone, in rows and in melds, on the table and within text.

import { pieces, svg } from "./dom.js";
import { face } from "./faces.js";
import { tileName } from "./names.js";

/** @typedef {import("./replay.js").LaidTile} LaidTile */

export const BACK = "0x";
/** A tile's height, for a width of 1. */
export const TALL = 4 / 3;

/** Defines each tile's picture once, for all others to refer to. */
export function defineTiles() {
  const suits = Object.entries({ m: "0123456789", p: "0123456789", s: "0123456789", z: "1234567", f: "12345678", x: "0" });
  const all = suits.flatMap(([suit, numbers]) => [...numbers].map((number) => number + suit));
  const symbols = all.map((tile) => svg("symbol", { id: `tile-${tile}`, viewBox: "0 0 60 80" }, ...face(tile)));
  document.body.append(svg("svg", { class: "definitions", "aria-hidden": "true" }, ...symbols));
}

/**
 * One tile, by its lower left corner.
 * @param {Tile} tile
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {{ isSideways?: boolean, marks?: string }} how `marks` are classes, which shade or frame it.
 * @returns {SVGElement}
 */
export function drawTile(tile, x, y, width, { isSideways = false, marks = "" } = {}) {
  const height = width * TALL;
  const transform = isSideways ? `translate(${x} ${y}) rotate(-90)` : `translate(${x} ${y - height})`;
  return svg(
    "g",
    { class: `tile ${marks}`, transform, "data-tile": tile },
    svg("use", { href: `#tile-${tile}`, width, height }),
    marks !== "" && svg("rect", { width, height, rx: width / 10 }),
  );
}

/**
 * Melds from left to right, the newest first, as they lie on a table. The lower left corner is at the origin.
 * @param {LaidTile[][]} melds
 * @param {number} width Of one tile.
 * @param {boolean} keepsSecrets
 * @returns {{ tiles: SVGElement[], length: number }}
 */
export function drawMelds(melds, width, keepsSecrets) {
  const tiles = [];
  let x = 0;
  for (const meld of melds.toReversed()) {
    x += width / 6;
    for (const { tile, pose } of meld) {
      if (pose === "=") {
        tiles.push(drawTile(tile, x - width * TALL, -width, width, { isSideways: true }));
        continue;
      }
      const isFaceDown = pose === "#" || (pose === "?" && keepsSecrets);
      const marks = pose === "?" && !isFaceDown ? "secret" : "";
      tiles.push(drawTile(isFaceDown ? BACK : tile, x, 0, width, { isSideways: pose === "-", marks }));
      x += pose === "-" ? width * TALL : width;
    }
  }
  return { tiles, length: x };
}

/**
 * Tiles within text, which a screen reader reads out.
 * @param {Tiles} tiles
 * @param {{ apart?: Tiles, marks?: string, melds?: LaidTile[][] }} more Tiles after a gap, their marks, and melds.
 * @returns {SVGElement}
 */
export function tileRow(tiles, { apart = "", marks = "", melds = [] } = {}) {
  const [width, first, second] = [30, pieces(tiles, 2), pieces(apart, 2)];
  const secondStart = (first.length + (first.length > 0 && second.length > 0 ? 0.3 : 0)) * width;
  const meldsStart = secondStart + second.length * width + (melds.length > 0 ? width / 4 : 0);
  const laid = drawMelds(melds, width, false);
  const height = melds.flat().some(({ pose }) => pose === "=") ? 2 * width : width * TALL;
  const length = meldsStart + laid.length;
  const names = [...first, ...second, ...melds.flat().map(({ tile }) => tile)].map(tileName).join(", ");
  return svg(
    "svg",
    { class: "tiles", role: "img", "aria-label": names, viewBox: `0 ${-height} ${length} ${height}`, style: `--length: ${length / width}` },
    ...first.map((tile, place) => drawTile(tile, place * width, 0, width)),
    ...second.map((tile, place) => drawTile(tile, secondStart + place * width, 0, width, { marks })),
    svg("g", { transform: `translate(${meldsStart} 0)` }, ...laid.tiles),
  );
}
