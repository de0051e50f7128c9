// Draws a view that is written in HTML, such as the timeline, as an SVG. The view is laid out unseen, and its boxes,
// shapes and lines of text are traced where they fall. A foreignObject would be shorter, but only browsers show one.

import { find, styleSheet } from "./dom.ts";

const SVG = "http://www.w3.org/2000/svg";
/** The same on every screen, so that a phone exports no narrow picture. */
const FRAME = `:host { all: initial; position: fixed; top: 0; left: -200vw; opacity: 0; }
  .panels { width: 1100px; padding: 8px 16px 12px; }`;
const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "vector-effect"];
const TYPE = ["font-family", "font-size", "font-weight"];
/** The part of a line of text that is above its baseline. */
const ASCENT = 0.8;

/** html and css are Go's, which has escaped the user's text. */
export function trace(html: string, css: string): string {
  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styleSheet(css + FRAME)];
  root.innerHTML = `<div class="panels">${html}</div>`;
  document.body.append(host);
  try {
    const view = find(root, ".panels");
    const { x, y, width, height } = view.getBoundingClientRect();
    const size = { width: Math.ceil(width), height: Math.ceil(height) };
    const picture = shape("svg", { ...size, viewBox: `${x} ${y} ${size.width} ${size.height}`, role: "img" });
    picture.append(shape("rect", { x, y, ...size, fill: getComputedStyle(view).backgroundColor }));
    traceChildren(view, picture);
    return new XMLSerializer().serializeToString(picture);
  } finally {
    host.remove();
  }
}

function shape(name: string, attributes: Record<string, string | number>): SVGElement {
  return withAttributes(document.createElementNS(SVG, name), attributes);
}

function withAttributes<T extends Element>(element: T, attributes: Record<string, string | number>): T {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === "number" ? String(Math.round(value * 10) / 10) : value);
  }
  return element;
}

function placeOf(element: Element): { x: number; y: number; width: number; height: number } {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

function computed(element: Element, properties: string[]): Record<string, string> {
  const style = getComputedStyle(element);
  return Object.fromEntries(properties.map((name) => [name, style.getPropertyValue(name)]));
}

function traceChildren(parent: Element, picture: SVGElement): void {
  for (const node of parent.childNodes) {
    if (node instanceof Text) picture.append(...linesOf(node, parent));
    else if (node instanceof SVGElement) picture.append(withAttributes(painted(node), placeOf(node)));
    else if (node instanceof HTMLElement && !node.classList.contains("unseen")) traceBox(node, picture);
  }
}

function traceBox(box: HTMLElement, picture: SVGElement): void {
  const style = getComputedStyle(box);
  const place = placeOf(box);
  const { x, y, width, height } = place;
  if (style.borderLeftWidth !== "0px") {
    picture.append(shape("rect", { ...place, rx: 4, fill: "none", stroke: style.borderLeftColor }));
  } else if (style.borderTopWidth !== "0px") {
    picture.append(shape("rect", { ...place, height: 1, fill: style.borderTopColor }));
  }
  if (style.overflowX !== "hidden") {
    traceChildren(box, picture);
    return;
  }
  const clip = shape("svg", { ...place, viewBox: `${x} ${y} ${width} ${height}` });
  picture.append(clip);
  traceChildren(box, clip);
}

/** Copies shapes, with what the style sheets gave them as attributes. */
function painted(original: SVGElement): SVGElement {
  const copy = original.cloneNode() as SVGElement;
  if (original instanceof SVGTextElement) withAttributes(copy, computed(original, ["fill", ...TYPE]));
  if (original instanceof SVGGeometryElement) withAttributes(copy, computed(original, PAINT));
  for (const child of original.childNodes)
    copy.append(child instanceof SVGElement ? painted(child) : child.cloneNode());
  return copy;
}

/** One text element for each line that the browser broke the text into. */
function linesOf(text: Text, parent: Element): SVGElement[] {
  const look = { ...computed(parent, TYPE), fill: getComputedStyle(parent).color };
  const lines = new Map<number, SVGElement>();
  const range = new Range();
  for (const { 0: word, index } of text.data.matchAll(/\S+/g)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const { x, y, height } = range.getBoundingClientRect();
    const line = lines.get(y) ?? shape("text", { x, y: y + height * ASCENT, ...look });
    line.append(lines.has(y) ? ` ${word}` : word);
    lines.set(y, line);
  }
  return [...lines.values()];
}
