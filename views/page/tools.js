// What every page needs. The scripts of a page are joined in one scope, so they share these names.
'use strict';

/** @param {string} id @returns {HTMLElement} */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Adds an element. Its content is set as text, so users' names cannot become markup.
 * @param {HTMLElement} parent @param {string} tag @param {string} [text] @param {string} [className]
 * @returns {HTMLElement}
 */
function add(parent, tag, text = '', className = '') {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  child.className = className;
  return child;
}

/** @returns {any} */
function pageData() {
  return JSON.parse(element('data').textContent ?? '');
}

/** @param {string} verdict @returns {string} */
function verdictMark(verdict) {
  return verdict === 'holds' ? '✓' : verdict === 'violated' ? '✗' : '?';
}

/** @param {number} ms @returns {string} */
function showTime(ms) {
  return ms >= 10000 ? `${+(ms / 1000).toFixed(2)} s` : `${+ms.toFixed(ms < 1 ? 3 : ms < 100 ? 1 : 0)} ms`;
}

/** @param {unknown} value @returns {string} */
function showValue(value) {
  const text = typeof value === 'string' ? value : JSON.stringify(value) ?? '';
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
}

/**
 * How many items, of those sorted by `key`, have one up to `limit`.
 * @template T @param {T[]} items @param {(item: T) => number} key @param {number} limit @returns {number}
 */
function countUpTo(items, key, limit) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @typedef {{pen: CanvasRenderingContext2D, width: number, height: number, colour: (name: string) => string}} Surface */

/** Clears a canvas, and fits it to its box. @param {string} id @returns {Surface} */
function openSurface(id) {
  const canvas = /** @type {HTMLCanvasElement} */ (element(id));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const { clientWidth: width, clientHeight: height } = canvas;
  const style = getComputedStyle(canvas);
  /** @type {Record<string, string>} */
  const colours = {};

  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  pen.lineJoin = 'round';
  return { pen, width, height, colour: (name) => (colours[name] ??= style.getPropertyValue(`--${name}`)) };
}

/**
 * Text that stays legible over lines.
 * @param {Surface} surface @param {string} text @param {number} x @param {number} y @param {string} colour
 */
function drawLabel({ pen, colour: named }, text, x, y, colour) {
  const { width } = pen.measureText(text);
  pen.fillStyle = named('paper');
  if (text) pen.fillRect(x - (pen.textAlign === 'center' ? width / 2 : 0) - 2, y - 7, width + 4, 14);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/**
 * Fills an arrowhead whose tip is at (x, y).
 * @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} angle @param {number} size
 */
function drawHead(pen, x, y, angle, size) {
  pen.beginPath();
  pen.moveTo(x, y);
  for (const side of [-0.42, 0.42]) pen.lineTo(x - size * Math.cos(angle + side), y - size * Math.sin(angle + side));
  pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} size */
function drawCross(pen, x, y, size) {
  pen.beginPath();
  for (const side of [-size, size]) {
    pen.moveTo(x - size, y - side);
    pen.lineTo(x + size, y + side);
  }
  pen.stroke();
}
