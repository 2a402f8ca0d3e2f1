// The language and the colours. Both follow the browser until the reader chooses.

import { chinese } from "./chinese.js";
import { english } from "./english.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export let words = english;

/** @type {Record<string, string | undefined>} */
const chosen = {};

/**
 * @param {"language" | "theme"} setting
 * @returns {string | undefined}
 */
function choice(setting) {
  try {
    return chosen[setting] ?? localStorage.getItem(`paipu-${setting}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {"language" | "theme"} setting
 * @param {string} value
 */
function choose(setting, value) {
  chosen[setting] = value;
  try {
    localStorage.setItem(`paipu-${setting}`, value);
  } catch {
    // Some browsers store nothing for a file. The choice then lasts until a reload.
  }
  applySettings();
}

export function applySettings() {
  const language = choice("language") ?? navigator.languages.find((tag) => /^(zh|en)\b/i.test(tag));
  words = language?.toLowerCase().startsWith("zh") ? chinese : english;
  document.documentElement.lang = words.tag;
  document.documentElement.dataset.theme = choice("theme") ?? (prefersDark.matches ? "dark" : "light");
}

/** @returns {boolean} */
export function isChinese() {
  return words === chinese;
}

export function switchLanguage() {
  choose("language", isChinese() ? "en" : "zh");
}

export function switchTheme() {
  choose("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
}

prefersDark.addEventListener("change", applySettings);
