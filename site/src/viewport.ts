// Shows one graph, and decides which part of it is in the frame. It moves a CSS transform, which the compositor
// handles; an SVG one repaints it all.

import { zoomIdentity } from "d3-zoom";
import { closest, find } from "./dom.ts";
import { Framing, KEPT } from "./framing.ts";
import { Gestures } from "./gestures.ts";
import { Lettering } from "./lettering.ts";
import type { Graph, Mark } from "./protocol.ts";
import { type Box, boxOf, nearest, type Point, type Size } from "./shapes.ts";

/** As in render/graph: the least scale at which a picture opens. */
const LEGIBLE = 0.92;
/** Below this scale text cannot be read, and leaving it out keeps panning smooth. */
const FAR = 0.4;
/** Zooming in past this scale opens the summary that is being looked at. */
const NEAR = 1.25;

/** What a viewport needs of the element around it. */
interface Surroundings {
  /** Whether the plain wheel and one finger belong to the graph, or scroll a page. */
  ownsScrolling(): boolean;
  act(action: string, argument?: string): void;
  resized(): void;
}

export class Viewport {
  readonly #figure: HTMLElement;
  readonly #frame: HTMLElement;
  readonly #canvas: HTMLElement;
  readonly #map: HTMLElement;
  readonly #around: Surroundings;
  readonly #framing = new Framing();
  readonly #gestures: Gestures;
  readonly #lettering = new Lettering();
  readonly #observer = new ResizeObserver(() => this.#resized());
  /** Where the picture opens: a point, and the span around it to show whole if there is room. */
  #start = { x: 0, y: 0, left: 0, right: 0 };
  /** Whether Go folded anything to make the picture fit. */
  #summarised = false;
  /** Until the user moves it, the view follows the size of its frame. */
  #untouched = true;
  #marked: { element: Element; name: string }[] = [];
  /** The fold that was last clicked or zoomed into. It stays in place when the picture comes back. */
  #pressed: Element | null = null;

  constructor(figure: HTMLElement, around: Surroundings) {
    this.#figure = figure;
    this.#frame = find(figure, ".frame");
    this.#canvas = find(figure, ".canvas");
    this.#map = find(figure, ".minimap");
    this.#around = around;
    this.#gestures = new Gestures(figure, this.#framing, {
      ownsScrolling: () => around.ownsScrolling(),
      moved: (byGesture) => {
        if (byGesture) this.#untouched = false;
        this.#paint();
      },
      pan: (by) => this.pan(by),
      jump: (point) => {
        this.#untouched = false;
        this.#centre(point, this.#scale);
      },
      zoomedIn: (point) => this.#openSummaryAt(point),
    });
    this.#frame.addEventListener("click", (event) => {
      this.#pressed = closest(event, "[data-fold]");
    });
  }

  /** The room that the picture has now. */
  get room(): Size {
    return { width: this.#figure.clientWidth, height: Math.max(this.#figure.clientHeight - this.#frame.offsetTop, 0) };
  }

  /** Whether a picture that was made for the given room should be made again for the one that it has. */
  outgrew(room: Size): boolean {
    if (!this.#untouched) return false;
    if (room.width <= 0) return true; // it was drawn while hidden
    const { frame, wholeScale } = this.#framing;
    const gained = frame.width > room.width * 1.1 || frame.height > room.height * 1.1;
    const lost = frame.width < room.width || frame.height < room.height;
    return (gained && this.#summarised) || (lost && wholeScale < LEGIBLE);
  }

  /**
   * Shows a new picture. If only its folds have changed, what the user was looking at stays where it is.
   * Without a graph it has the layout of the one before, as after recolouring.
   */
  draw(svg: string, minimap: string, graph: Graph | undefined): void {
    if (!svg && !this.#canvas.firstChild) return;
    const anchor = graph?.refolded ? this.#anchor() : undefined;
    this.#canvas.innerHTML = svg;
    this.#map.innerHTML = minimap;
    this.#lettering.read(this.#canvas);
    this.#marked = [];
    this.#pressed = null;
    if (graph) {
      this.#framing.picture = graph;
      this.#start = graph;
      this.#summarised = graph.summarised;
      this.#gestures.limitZoom();
      const again = anchor && this.#canvas.querySelector(anchor.selector);
      if (again) this.#keepPlace(anchor.box, boxOf(again));
      else this.#open();
    } else {
      this.#paint();
    }
    // Observing anew reports the size once the browser has laid out the frame, and forces no layout now.
    this.#observer.unobserve(this.#figure);
    this.#observer.observe(this.#figure);
  }

  mark(marks: Mark[]): void {
    for (const { element, name } of this.#marked) element.classList.remove(name);
    this.#marked = [];
    for (const mark of marks) {
      for (const element of this.#canvas.querySelectorAll(mark.selector)) {
        element.classList.add(mark.class);
        this.#marked.push({ element, name: mark.class });
      }
    }
  }

  /** Brings an element into sight, if it is not. */
  reveal(selector: string): void {
    const element = this.#canvas.querySelector(selector);
    if (!element) return;
    const box = boxOf(element);
    const heading = { x: box.x + box.width / 2, y: box.y + Math.min(box.height, KEPT) / 2 };
    this.#start = { ...heading, left: box.x, right: box.x + box.width };
    const way = this.#framing.wayTo(box, this.#gestures.at);
    const distance = Math.abs(way.x) + Math.abs(way.y);
    if (this.#scale >= FAR && distance === 0) return;
    if (this.#untouched) this.#open();
    else if (this.#scale < FAR) this.#centre(heading, 1);
    else if (distance > this.#framing.frame.height / 2) this.#centre(heading, this.#scale);
    else this.pan(way);
  }

  pan(by: Point): void {
    const { x, y, k } = this.#gestures.at;
    this.#untouched = false;
    this.#gestures.moveTo(zoomIdentity.translate(x + by.x, y + by.y).scale(k));
  }

  scale(factor: number): void {
    this.#untouched = false;
    this.#gestures.scaleBy(factor);
    if (factor < 1) return;
    const frame = this.#frame.getBoundingClientRect();
    this.#openSummaryAt({ x: frame.left + frame.width / 2, y: frame.top + frame.height / 2 });
  }

  /** Shows the whole plan. If that would be too small to read, it goes back to the overview. */
  fit(): void {
    this.#open();
    if (this.#framing.wholeScale < LEGIBLE) this.#around.act("expand");
  }

  get #scale(): number {
    return this.#gestures.at.k;
  }

  /** Finds a point of the frame in the picture. */
  #inPicture(x: number, y: number): Point {
    const { at } = this.#gestures;
    return { x: at.invertX(x), y: at.invertY(y) };
  }

  #resized(): void {
    const room = this.room;
    // On paper the frame takes the picture's size, not the other way round.
    if (room.width === 0 || matchMedia("print").matches) return;
    const { frame } = this.#framing;
    if (room.width !== frame.width || room.height !== frame.height) {
      this.#framing.frame = room;
      this.#gestures.limitZoom();
      if (this.#untouched) this.#open();
      else this.#gestures.moveTo(this.#gestures.at);
    }
    this.#around.resized();
  }

  /** The fold that was pressed, or else the stage of the selection or of the middle; and how to find it again. */
  #anchor(): { selector: string; box: Box } | undefined {
    const { frame } = this.#framing;
    const selected = this.#canvas.querySelector(".card.selected");
    const point = selected ? boxOf(selected) : this.#inPicture(frame.width / 2, frame.height / 2);
    const stages = this.#canvas.querySelectorAll<SVGElement>("[data-stage]");
    const element = this.#pressed?.closest("g") ?? nearest(stages, point);
    if (!element) return undefined;
    const { stage, fold } = element.dataset;
    // A summary's key names its first operator, which may have a card of its own now.
    const within = `[data-operator="${fold?.slice(1)}"], [data-fold="${fold}"]`;
    return { selector: stage ? `[data-stage="${CSS.escape(stage)}"]` : within, box: boxOf(element) };
  }

  /** Puts the middle of a box's top edge where it was, and then moves only as far as it takes to show the box. */
  #keepPlace(before: Box, after: Box): void {
    const across = before.x + before.width / 2 - (after.x + after.width / 2);
    this.pan({ x: across * this.#scale, y: (before.y - after.y) * this.#scale });
    this.pan(this.#framing.wayTo(after, this.#gestures.at));
  }

  #openSummaryAt(onScreen: Point): void {
    if (this.#scale < NEAR) return;
    const frame = this.#frame.getBoundingClientRect();
    const point = this.#inPicture(onScreen.x - frame.left, onScreen.y - frame.top);
    const card = nearest(this.#canvas.querySelectorAll<SVGElement>(".card"), point);
    if (!card?.dataset.fold) return;
    this.#pressed = card;
    this.#around.act("fold", card.dataset.fold);
  }

  /** Opens on the whole picture if that can be read, and otherwise at full size on the point that Go chose. */
  #open(): void {
    this.#untouched = true;
    const { x, y, left, right } = this.#start;
    const { wholeScale } = this.#framing;
    const scale = wholeScale >= LEGIBLE ? Math.min(wholeScale, 1) : 1;
    const spanFits = right - left <= this.#framing.room(scale).width;
    this.#centre({ x: spanFits ? (left + right) / 2 : x, y }, scale);
  }

  #centre(point: Point, scale: number): void {
    this.#gestures.moveTo(this.#framing.centredOn(point, scale));
  }

  /** Brings the picture, its text and the minimap in line with the position. */
  #paint(): void {
    const { at } = this.#gestures;
    this.#canvas.style.transform = `translate(${at.x}px, ${at.y}px) scale(${at.k})`;
    this.#canvas.classList.toggle("far", at.k < FAR);
    const place = this.#framing.mapPlace(at.k);
    this.#map.hidden = !place;
    this.#figure.dataset.map = place ?? "";
    const seen = this.#framing.seen(at);
    const outline = this.#map.querySelector(".window");
    for (const [name, value] of Object.entries(seen)) outline?.setAttribute(name, String(value));
    const readable = at.k >= FAR && seen.width > 0;
    this.#lettering.show(readable ? seen : undefined);
  }
}
