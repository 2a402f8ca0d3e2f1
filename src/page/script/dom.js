// Builds elements. A string always becomes a text node, so text from a record can never be markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => void)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function listens for the event of its name. `false` leaves one out.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Filled
 * @param {Filled} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {Filled}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  setChildren(element, ...children);
  return element;
}

/**
 * Whoever works by keyboard keeps their place: an element with the same id gets the focus back.
 * @param {Element} element
 * @param {Child[]} children
 */
export function setChildren(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement?.id : "";
  element.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * The names whose condition holds, for a `class` attribute.
 * @param {Record<string, unknown>} conditions
 * @returns {string}
 */
export function classes(conditions) {
  return Object.keys(conditions).filter((name) => conditions[name]).join(" ");
}

/**
 * @param {string} text
 * @param {number} length
 * @returns {string[]}
 */
export function pieces(text, length) {
  return Array.from({ length: text.length / length }, (_, place) => text.slice(place * length, (place + 1) * length));
}
