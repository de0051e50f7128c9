// Turns the mouse, the wheel and fingers into moves of one picture. d3-zoom does dragging, pinching and Ctrl with the
// wheel. It also holds the current position, so moves that the program makes go through here too.

import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import { find } from "./dom.ts";
import { clamp, type Framing } from "./framing.ts";
import type { Point } from "./shapes.ts";

/** A wheel that is still for so long has stopped. */
const REST_MS = 300;
/** Even a small picture can be zoomed out to this scale. */
const LEAST_SCALE = 0.6;
const MOST_SCALE = 3;
/** How a double tap zooms in. */
const GLIDE = { duration: 250, easing: "ease-in-out" };

type ZoomEvent = D3ZoomEvent<HTMLElement, unknown>;

interface GestureEvents {
  /** Whether the plain wheel and one finger belong to the graph, or scroll a page. */
  ownsScrolling(): boolean;
  /** The picture has a new position, from a gesture or from the program. */
  moved(byGesture: boolean): void;
  /** The user scrolled or swiped, by so many pixels. */
  pan(by: Point): void;
  /** The user pointed at the minimap. */
  jump(inPicture: Point): void;
  zoomedIn(onScreen: Point): void;
}

/** The power of two that one event of the wheel zooms by. A wheel counts in pixels or in lines. */
function zoomStep(event: WheelEvent): number {
  const perUnit = event.deltaMode ? 0.2 : 0.01;
  return clamp(-event.deltaY * perUnit, -0.4, 0.4);
}

export class Gestures {
  readonly #frame: HTMLElement;
  readonly #canvas: HTMLElement;
  readonly #map: HTMLElement;
  readonly #framing: Framing;
  readonly #events: GestureEvents;
  readonly #zoom = zoom<HTMLElement, unknown>().clickDistance(4).duration(0).wheelDelta(zoomStep);
  #at = zoomIdentity;

  constructor(figure: HTMLElement, framing: Framing, events: GestureEvents) {
    this.#frame = find(figure, ".frame");
    this.#canvas = find(figure, ".canvas");
    this.#map = find(figure, ".minimap");
    this.#framing = framing;
    this.#events = events;
    this.#listenToZoom();
    this.#listenToScrolling();
    this.#map.addEventListener("pointerdown", (event) => this.#pointAtMap(event));
    this.#map.addEventListener("pointermove", (event) => this.#pointAtMap(event));
  }

  get at(): ZoomTransform {
    return this.#at;
  }

  moveTo(at: ZoomTransform): void {
    this.#zoom.transform(select(this.#frame), this.#framing.keptInSight(at));
  }

  scaleBy(factor: number): void {
    this.#zoom.scaleBy(select(this.#frame), factor);
  }

  /** To be called when the picture or its frame has a new size. */
  limitZoom(): void {
    this.#zoom.scaleExtent([Math.min(this.#framing.wholeScale, LEAST_SCALE), MOST_SCALE]);
  }

  #isForZoom(event: MouseEvent | TouchEvent): boolean {
    if ("touches" in event) return event.touches.length > 1 || this.#events.ownsScrolling();
    if (event.type === "wheel") return event.ctrlKey || event.metaKey;
    return event.button === 0 && event.type !== "dblclick";
  }

  // A move that the program makes has no sourceEvent.
  #listenToZoom(): void {
    let scaleAtStart = 1;
    this.#zoom
      .extent(() => [
        [0, 0],
        [this.#framing.frame.width, this.#framing.frame.height],
      ])
      .constrain((at) => this.#framing.keptInSight(at))
      .filter((event) => this.#isForZoom(event))
      .on("start", ({ sourceEvent }: ZoomEvent) => {
        scaleAtStart = this.#at.k;
        if (sourceEvent) this.#canvas.classList.add("moving");
        // Only a double tap starts as a finger lifts. The picture is put in its new place at once, and glides there.
        const doubleTap = sourceEvent?.type === "touchend";
        if (doubleTap) this.#canvas.animate({ transform: this.#canvas.style.transform, offset: 0 }, GLIDE);
      })
      .on("zoom", ({ transform, sourceEvent }: ZoomEvent) => {
        this.#at = transform;
        this.#events.moved(Boolean(sourceEvent));
      })
      .on("end", ({ sourceEvent }: ZoomEvent) => {
        if (!sourceEvent) return;
        this.#canvas.classList.remove("moving");
        const pointer = sourceEvent.changedTouches?.[0] ?? sourceEvent;
        if (this.#at.k > scaleAtStart) this.#events.zoomedIn({ x: pointer.clientX, y: pointer.clientY });
      });
    select(this.#frame).call(this.#zoom);
  }

  /** Only a picture that is larger than its frame scrolls, and only such a picture has a minimap. */
  #listenToScrolling(): void {
    let resting: ReturnType<typeof setTimeout> | undefined;
    this.#frame.addEventListener("wheel", (event) => {
      if (this.#isForZoom(event) || this.#map.hidden || !this.#events.ownsScrolling()) return;
      event.preventDefault();
      this.#canvas.classList.add("wheeling");
      clearTimeout(resting);
      resting = setTimeout(() => this.#canvas.classList.remove("wheeling"), REST_MS);
      const pixelsPerUnit = event.deltaMode ? 20 : 1;
      this.#events.pan({ x: -event.deltaX * pixelsPerUnit, y: -event.deltaY * pixelsPerUnit });
    });
    // The browser keeps a swipe that starts upwards or downwards for the page, and hands over the others.
    this.#frame.addEventListener("pointermove", (event) => {
      const swiped = event.pointerType === "touch" && event.isPrimary && !this.#canvas.classList.contains("moving");
      if (swiped && !this.#map.hidden) this.#events.pan({ x: event.movementX, y: event.movementY });
    });
  }

  #pointAtMap(event: PointerEvent): void {
    if (event.buttons !== 1) return;
    const matrix = this.#map.querySelector("svg")?.getScreenCTM();
    if (matrix) this.#events.jump(new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix.inverse()));
  }
}
