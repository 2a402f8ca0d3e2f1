// The table at any step of a hand. Rust has replayed the moves; here their edits are only applied.

import { pieces } from "./dom.js";

/** @typedef {{ tile: Tile, wasDrawn: boolean, isRiichi: boolean, isCalled: boolean }} Discard */
/** @typedef {{ tile: Tile, pose: string }} LaidTile The poses are those of `table.rs`. */
/**
 * @typedef {object} SeatState
 * @property {Tile[]} hand
 * @property {Tile} drawn Empty if there is none.
 * @property {Discard[]} river
 * @property {LaidTile[][]} melds
 * @property {Tile[]} setAside
 * @property {Tile[]} waits
 * @property {number} score
 * @property {string} status `riichi`, `falseWin` or empty.
 */
/** @typedef {{ left: string, deposits: number, indicators: Tile[], seats: SeatState[] }} TableState */
/**
 * All that a drawing of one moment depends on.
 * @typedef {object} Scene
 * @property {ListedGame} listed
 * @property {Hand} hand
 * @property {number} step
 * @property {boolean} isEnd
 * @property {TableState} table
 * @property {Move | undefined} move The one that led to it.
 * @property {Decision | undefined} decision The one that is due.
 * @property {number} bottom A seat.
 * @property {(seat: number) => boolean} isHidden
 */

const FIELDS_OF_A_SEAT = 8;

/** @type {(hand: Hand) => number} */
export const lastStep = (hand) => hand.moves.length + 1;

/**
 * @param {Hand} hand
 * @param {number} step
 * @returns {TableState}
 */
export function tableAt(hand, step) {
  const fields = [...hand.deal];
  const edits = [...hand.moves.map((move) => move[3]), hand.end].slice(0, step).flat();
  for (const [field, kept, removed, inserted] of edits) {
    const end = fields[field].length - kept;
    fields[field] = fields[field].slice(0, end - removed) + inserted + fields[field].slice(end);
  }
  const [left, deposits, indicators, ...ofSeats] = fields;
  const seats = hand.players.map((_, seat) => readSeat(ofSeats.slice(seat * FIELDS_OF_A_SEAT)));
  return { left, deposits: Number(deposits), indicators: pieces(indicators, 2), seats };
}

/**
 * @param {string[]} fields
 * @returns {SeatState}
 */
function readSeat([hand, drawn, river, melds, setAside, waits, score, status]) {
  /** @type {(text: string) => LaidTile} */
  const laid = (text) => ({ tile: text.slice(0, 2), pose: text[2] });
  return {
    hand: pieces(hand, 2),
    drawn,
    river: pieces(river, 3).map(readDiscard),
    melds: melds.split(" ").filter(Boolean).map((meld) => pieces(meld, 3).map(laid)),
    setAside: pieces(setAside, 2),
    waits: pieces(waits, 2),
    score: Number(score),
    status,
  };
}

/**
 * @param {string} text
 * @returns {Discard}
 */
function readDiscard(text) {
  const marks = Number(text[2]);
  return { tile: text.slice(0, 2), wasDrawn: (marks & 1) > 0, isRiichi: (marks & 2) > 0, isCalled: (marks & 4) > 0 };
}

/**
 * The steps at which that seat has something to choose, between the deal and the end.
 * @param {Hand} hand
 * @param {number} seat
 * @returns {number[]}
 */
export function turnsOf(hand, seat) {
  const ownMoves = hand.moves.flatMap(([mover, verb], step) => (mover === seat && verb !== "draw" ? [step] : []));
  const decisions = hand.decisions.filter((decision) => decision.seat === seat).map((decision) => decision.step);
  return [0, ...ownMoves, ...decisions, lastStep(hand)].sort((a, b) => a - b);
}
