// What is shown, kept behind the `#` of the address, so that a reload, Back and a bookmark all work.

/**
 * @typedef {object} Address
 * @property {string} [search]
 * @property {string} [game] Its name.
 * @property {number} [hand] From 1.
 * @property {number} [move]
 * @property {number} [player] Who sits at the bottom, from 1.
 * @property {number} [hide] 1 while the other hands are hidden.
 */

/** Browsers refuse more than about ten changes of the address a second. */
const MILLISECONDS_BETWEEN_WRITES = 150;

/** @type {Address} */
export let address = {};

/** @type {number | undefined} */
let pause;
let isUnwritten = false;
/** The hash as it was last read or written. If it is another now, the reader has gone elsewhere. */
let knownHash = "";

export function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: string) => number | undefined} */
  const number = (name) => (/^\d+$/.test(parts.get(name) ?? "") ? Number(parts.get(name)) : undefined);
  const [search, game] = [parts.get("search") ?? undefined, parts.get("game") ?? undefined];
  address = { search, game, hand: number("hand"), move: number("move"), player: number("player"), hide: number("hide") };
  [isUnwritten, knownHash] = [false, location.hash];
}

/**
 * The link to the present address with some changes.
 * @param {Address} changes
 * @returns {string}
 */
export function link(changes) {
  const parts = Object.entries({ ...address, ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(parts.map(([name, value]) => [name, String(value)]))}`;
}

/** @type {() => string} */
export const linkToList = () => link({ game: "", hand: 0, move: 0, player: 0 });

/**
 * Goes there as a link does: Back returns.
 * @param {string} target
 */
export function follow(target) {
  writeAddress();
  location.hash = target;
}

/**
 * Notes a change within the view, such as a step, which Back passes over.
 * @param {Address} changes
 */
export function amendAddress(changes) {
  address = { ...address, ...changes };
  isUnwritten = true;
  if (pause === undefined) writeAndPause();
}

function writeAndPause() {
  pause = isUnwritten ? setTimeout(writeAndPause, MILLISECONDS_BETWEEN_WRITES) : undefined;
  writeAddress();
}

/** Call it before the address is left. */
export function writeAddress() {
  if (isUnwritten && location.hash === knownHash) {
    history.replaceState(null, "", link({}));
    knownHash = location.hash;
  }
  isUnwritten = false;
}
