// Which games and hands fit what was typed.

import { index } from "./archive.js";
import { patternNames } from "./names.js";

/** @type {(text: string) => string} */
const folded = (text) => text.normalize("NFKC").toLowerCase();

/** @type {Map<ListedGame | string, string>} */
const searchable = new Map();

/**
 * @param {ListedGame | string} item A game, less its fan and yaku, or the key of one of those.
 * @returns {string}
 */
function textOf(item) {
  let text = searchable.get(item);
  if (text === undefined) {
    const parts = typeof item === "string"
      ? patternNames(item)
      : [item.name, item.title, item.room, item.date, ...item.players.map(({ name }) => name), ...item.codes];
    text = folded(parts.join("\n"));
    searchable.set(item, text);
  }
  return text;
}

/** @type {(listed: ListedGame, term: string) => boolean} */
const gameHas = (listed, term) => [listed, ...listed.patterns].some((item) => textOf(item).includes(term));

/**
 * Commas separate terms. So do spaces, unless the words are found together, as those of "All Pungs" are.
 * @param {string} search
 * @returns {string[]}
 */
export function termsOf(search) {
  /** @type {(phrase: string) => boolean} */
  const isKnown = (phrase) =>
    Object.keys(index.patterns).some((key) => textOf(key).includes(phrase)) || index.games.some((listed) => gameHas(listed, phrase));
  const phrases = folded(search).split(/[,、]/).map((phrase) => phrase.trim()).filter(Boolean);
  return phrases.flatMap((phrase) => (/\s/.test(phrase) && !isKnown(phrase) ? phrase.split(/\s+/) : [phrase]));
}

/** @type {(listed: ListedGame, terms: string[]) => boolean} */
export const gameFits = (listed, terms) => terms.every((term) => gameHas(listed, term));

/**
 * Whether a term names one of the hand's fan, yaku or codes.
 * @param {Hand} hand
 * @param {string[]} terms
 * @returns {boolean}
 */
export function handFits({ outcome, notes }, terms) {
  const patterns = outcome?.wins.flatMap(({ value }) => value.patterns) ?? [];
  const texts = [...patterns.map(({ key }) => textOf(key)), ...notes.map(({ code }) => code)];
  return terms.some((term) => texts.some((text) => text.includes(term)));
}
