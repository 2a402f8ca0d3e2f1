// Puts the data into the reader's words.

import { index } from "./archive.js";
import { CHINESE_MEANINGS, CHINESE_YAKU } from "./chinese-names.js";
import { isChinese, words } from "./settings.js";

/**
 * @param {ListedGame} listed
 * @param {number} player
 * @returns {string}
 */
export function playerName(listed, player) {
  const { name } = listed.players[player];
  if (name === "") return words.nameless(player + 1);
  const isShared = listed.players.filter((other) => other.name === name).length > 1;
  return isShared ? `${name} (${player + 1})` : name;
}

/** @type {(listed: ListedGame) => string} */
export const gameName = (listed) => listed.title || listed.name;

/** @type {(hand: Hand) => string} */
export const roundName = (hand) => words.round(words.winds[Math.floor(hand.round / 4) % 4], (hand.round % 4) + 1);

/** @type {(hand: Hand) => string} */
export const handName = (hand) => roundName(hand) + (hand.honba > 0 ? ` · ${words.honba(hand.honba)}` : "");

/** @type {(points: number) => string} */
export const signed = (points) => (points > 0 ? `+${points}` : String(points).replace("-", "−"));

/** @type {(points: number | null) => string} A number that is not known shows as a question mark. */
export const unsigned = (points) => String(points ?? "?").replace("-", "−");

/**
 * @param {Verb} verb
 * @param {Rules} rules
 * @returns {string}
 */
export function verbName(verb, rules) {
  return (rules === "mcr" ? { ...words.verbs, ...words.mcrVerbs } : words.verbs)[verb];
}

/**
 * @param {Tile} tile
 * @returns {string}
 */
export function tileName(tile) {
  const [number, suit] = [Number(tile[0]), tile[1]];
  if (suit === "m" || suit === "p" || suit === "s") return (number || `${words.red}5`) + words.suits[suit];
  if (suit === "z") return words.honours[number - 1];
  return suit === "f" ? words.flowers[number - 1] : words.hiddenTile;
}

/**
 * A fan's or a yaku's names: its own, the Chinese and the English. One that is not known has only its key.
 * @param {string} key
 * @returns {string[]}
 */
export function patternNames(key) {
  if (!Object.hasOwn(index.patterns, key)) return [key, key, key];
  const [own, inEnglish] = index.patterns[key];
  return [own, CHINESE_YAKU[own] ?? own, inEnglish];
}

/** @type {(pattern: Pattern) => string} */
export const patternName = ({ key, times }) => patternNames(key)[isChinese() ? 1 : 2] + (times > 1 ? `\u00a0×${times}` : "");

/**
 * @param {Value} value
 * @param {Rules} rules
 * @returns {string}
 */
export function valueName({ total, fu, limit, yakuman }, rules) {
  const count = total !== null && (rules === "mcr" ? words.fan(total) : words.han(total));
  const parts = [count, fu !== null && words.fu(fu), limit && words.limits[limit], yakuman > 1 && `×${yakuman}`];
  return parts.filter(Boolean).join(" ");
}

/**
 * @param {ListedGame} listed
 * @param {Hand} hand
 * @param {Win} win
 * @returns {string}
 */
export function winName(listed, hand, { winner, from }) {
  const [winnerName, fromName] = [winner, from].map((seat) => playerName(listed, hand.players[seat]));
  return winner === from ? words.winsAlone(winnerName) : words.winsOff(winnerName, fromName);
}

/** @type {(code: string) => string} */
export const codeMeaning = (code) => (isChinese() && CHINESE_MEANINGS[code]) || index.codes[code].meaning;
