// Pans and zooms one graph. It moves a CSS transform, which the compositor handles; an SVG one repaints it all.

import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import { find } from "./dom.ts";
import { Lettering } from "./lettering.ts";
import type { Graph, Mark } from "./protocol.ts";
import { type Box, boxOf, nearest, type Size } from "./shapes.ts";

/** As in render/graph: the least scale at which a picture opens. */
const LEGIBLE = 0.92;
/** Below this scale text cannot be read, and leaving it out keeps panning smooth. */
const FAR = 0.4;
/** Zooming in past this scale opens the summary that is being looked at. */
const NEAR = 1.25;
/** So much of the picture always stays in the frame. */
const KEPT = 80;
/** A wheel that is still for so long has stopped. */
const REST_MS = 300;
/** The minimap's strip, beside a tall picture or below a wide one. graph.css has the same. */
const MAP = { beside: 96, below: 56 };

/** What a viewport needs of the element around it. */
export interface Surroundings {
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
  readonly #lettering = new Lettering();
  readonly #zoom = zoom<HTMLElement, unknown>().clickDistance(4);
  readonly #observer = new ResizeObserver(() => this.#resized());
  #at: ZoomTransform = zoomIdentity;
  #graph: Graph = { width: 1, height: 1, x: 0, y: 0, left: 0, right: 0, refolded: false, summarised: false };
  /** Of the frame, with the minimap's strip. */
  #size: Size = { width: 0, height: 0 };
  /** Until the user moves it, the view follows the size of its frame. */
  #untouched = true;
  #marked: [Element, string][] = [];
  /** The fold that was last clicked or zoomed into. It stays in place when the picture comes back. */
  #pressed: SVGElement | undefined;

  constructor(figure: HTMLElement, around: Surroundings) {
    this.#figure = figure;
    this.#frame = find(figure, ".frame");
    this.#canvas = find(figure, ".canvas");
    this.#map = find(figure, ".minimap");
    this.#around = around;
    this.#listenToZoom();
    this.#listenToPointers();
  }

  /** The room that the picture has now. */
  get room(): Size {
    return { width: this.#figure.clientWidth, height: Math.max(this.#figure.clientHeight - this.#frame.offsetTop, 0) };
  }

  /** Whether a picture that was made for the given room should be made again for the one that it has. */
  outgrew(room: Size): boolean {
    const gained = this.#size.width > room.width * 1.1 || this.#size.height > room.height * 1.1;
    const lost = this.#size.width < room.width || this.#size.height < room.height;
    return this.#untouched && ((gained && this.#graph.summarised) || (lost && this.#whole < LEGIBLE));
  }

  #listenToZoom(): void {
    let scaleAtStart = 1;
    this.#zoom
      .extent(() => [
        [0, 0],
        [this.#size.width, this.#size.height],
      ])
      .constrain((at) => this.#keptInSight(at))
      .filter((event: MouseEvent | TouchEvent) => {
        if ("touches" in event) return event.touches.length > 1 || this.#around.ownsScrolling();
        return event.type === "wheel"
          ? event.ctrlKey || event.metaKey
          : event.button === 0 && event.type !== "dblclick";
      })
      .wheelDelta((event: WheelEvent) => Math.max(-0.4, Math.min(0.4, -event.deltaY * (event.deltaMode ? 0.2 : 0.01))))
      .on("start end", ({ type, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        if (sourceEvent) this.#canvas.classList.toggle("moving", type === "start");
      })
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        this.#untouched &&= !sourceEvent;
        this.#apply(transform);
      })
      .on("start.open", () => {
        scaleAtStart = this.#at.k;
      })
      .on("end.open", ({ sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
        if (sourceEvent && this.#at.k > scaleAtStart)
          this.#openSummaryAt(sourceEvent.changedTouches?.[0] ?? sourceEvent);
      });
    select(this.#frame).call(this.#zoom);
  }

  #listenToPointers(): void {
    let resting: ReturnType<typeof setTimeout> | undefined;
    this.#frame.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey || this.#map.hidden || !this.#around.ownsScrolling()) return;
      event.preventDefault();
      this.#canvas.classList.add("wheeling");
      clearTimeout(resting);
      resting = setTimeout(() => this.#canvas.classList.remove("wheeling"), REST_MS);
      const unit = event.deltaMode ? 20 : 1;
      this.pan(-event.deltaX * unit, -event.deltaY * unit);
    });
    // The browser keeps a swipe that starts upwards or downwards for the page, and hands over the others.
    this.#frame.addEventListener("pointermove", (event) => {
      const swiped = event.pointerType === "touch" && event.isPrimary && !this.#canvas.classList.contains("moving");
      if (swiped && !this.#map.hidden) this.pan(event.movementX, event.movementY);
    });
    this.#frame.addEventListener("click", ({ target }) => {
      this.#pressed = (target as Element).closest<SVGElement>("[data-fold]") ?? undefined;
    });
    for (const type of ["pointerdown", "pointermove"] as const) {
      this.#map.addEventListener(type, (event) => event.buttons === 1 && this.#jumpTo(event));
    }
  }

  #resized(): void {
    const room = this.room;
    // On paper the frame takes the picture's size, not the other way round.
    if (room.width === 0 || matchMedia("print").matches) return;
    this.#size = room;
    this.#limitZoom();
    if (this.#untouched) this.#open();
    else this.#move(this.#at);
    this.#around.resized();
  }

  /** Shows a new picture. If only its folds have changed, what the user was looking at stays where it is. */
  draw(svg: string, minimap: string, graph: Graph | undefined): void {
    const anchor = graph?.refolded ? this.#anchor() : undefined;
    this.#canvas.innerHTML = svg;
    this.#map.innerHTML = minimap;
    this.#lettering.read(this.#canvas);
    [this.#marked, this.#pressed] = [[], undefined];
    this.#graph = graph ?? this.#graph;
    this.#limitZoom();
    const after = anchor && this.#canvas.querySelector<SVGElement>(anchor.selector);
    if (!graph) this.#apply(this.#at);
    else if (after) this.#keepPlace(anchor.box, boxOf(after));
    else this.#open();
    // Observing anew reports the size once the browser has laid out the frame, and forces no layout now.
    this.#observer.unobserve(this.#figure);
    this.#observer.observe(this.#figure);
  }

  /** The fold that was pressed, or else the stage of the selection or of the middle; and how to find it again. */
  #anchor(): { selector: string; box: Box } | undefined {
    const stages = this.#canvas.querySelectorAll<SVGElement>("[data-stage]");
    const selected = this.#canvas.querySelector(".card.selected");
    const corner = selected ? boxOf(selected) : undefined;
    const middle = this.#at.invert([this.#size.width / 2, this.#size.height / 2]);
    const element = this.#pressed?.closest<SVGElement>("g") ?? nearest(stages, corner ? [corner.x, corner.y] : middle);
    if (!element) return undefined;
    const { stage, fold } = element.dataset;
    // A summary's key names its first operator, which may have a card of its own now.
    const within = `[data-operator="${fold?.slice(1)}"], [data-fold="${fold}"]`;
    return { selector: stage ? `[data-stage="${CSS.escape(stage)}"]` : within, box: boxOf(element) };
  }

  /** Puts a box where it was, and then moves only as far as it takes to show it. */
  #keepPlace(before: Box, after: Box): void {
    const { k } = this.#at;
    this.pan((before.x + before.width / 2 - after.x - after.width / 2) * k, (before.y - after.y) * k);
    this.#bringIn(after);
  }

  mark(marks: Mark[]): void {
    for (const [element, name] of this.#marked) element.classList.remove(name);
    this.#marked = marks.flatMap((mark) =>
      [...this.#canvas.querySelectorAll(mark.selector)].map((e): [Element, string] => [e, mark.class]),
    );
    for (const [element, name] of this.#marked) element.classList.add(name);
  }

  /** Brings an element into sight, if it is not. */
  reveal(selector: string): void {
    const element = this.#canvas.querySelector<SVGElement>(selector);
    if (!element) return;
    const box = boxOf(element);
    const [x, y] = [box.x + box.width / 2, box.y + Math.min(box.height, KEPT) / 2];
    this.#graph = { ...this.#graph, x, y, left: box.x, right: box.x + box.width };
    const [dx, dy] = this.#wayTo(box);
    if (this.#at.k >= FAR && dx === 0 && dy === 0) return;
    if (this.#untouched) this.#open();
    else if (this.#at.k < FAR) this.#centre(x, y, 1);
    else if (Math.abs(dx) + Math.abs(dy) > this.#size.height / 2) this.#centre(x, y, this.#at.k);
    else this.#bringIn(box);
  }

  pan(dx: number, dy: number): void {
    this.#untouched = false;
    this.#move(zoomIdentity.translate(this.#at.x + dx, this.#at.y + dy).scale(this.#at.k));
  }

  scale(factor: number): void {
    this.#untouched = false;
    this.#zoom.scaleBy(select(this.#frame), factor);
    if (factor < 1) return;
    const frame = this.#frame.getBoundingClientRect();
    this.#openSummaryAt({ clientX: frame.left + frame.width / 2, clientY: frame.top + frame.height / 2 });
  }

  /** Shows the whole plan. If that would be too small to read, it goes back to the overview. */
  fit(): void {
    this.#open();
    if (this.#whole < LEGIBLE) this.#around.act("expand");
  }

  #openSummaryAt({ clientX, clientY }: { clientX: number; clientY: number }): void {
    if (this.#at.k < NEAR) return;
    const frame = this.#frame.getBoundingClientRect();
    const point = this.#at.invert([clientX - frame.left, clientY - frame.top]);
    const card = nearest(this.#canvas.querySelectorAll<SVGElement>(".card"), point);
    if (!card?.dataset.fold) return;
    this.#pressed = card;
    this.#around.act("fold", card.dataset.fold);
  }

  /** The scale at which the whole picture is in view. */
  get #whole(): number {
    return Math.min(this.#size.width / this.#graph.width, this.#size.height / this.#graph.height);
  }

  get #mapPlace(): keyof typeof MAP {
    const tall = this.#graph.height / this.#size.height > this.#graph.width / this.#size.width;
    return tall && this.#size.width > 6 * MAP.beside ? "beside" : "below";
  }

  /** What is left of the frame at a scale, once the minimap has its strip. */
  #clear(k: number): Size {
    const { width, height } = this.#size;
    if (this.#whole >= k) return this.#size;
    return this.#mapPlace === "beside" ? { width: width - MAP.beside, height } : { width, height: height - MAP.below };
  }

  #limitZoom(): void {
    this.#zoom.scaleExtent([Math.min(this.#whole, 0.6), 3]);
  }

  /** Opens on the whole picture if that can be read, and otherwise at full size on the point that Go chose. */
  #open(): void {
    this.#untouched = true;
    const { x, y, left, right } = this.#graph;
    const k = this.#whole >= LEGIBLE ? Math.min(this.#whole, 1) : 1;
    this.#centre(right - left <= this.#clear(k).width ? (left + right) / 2 : x, y, k);
  }

  /** Puts a point as near to the middle as it can be without leaving empty room beside the picture. */
  #centre(x: number, y: number, k: number): void {
    const offset = (point: number, extent: number, room: number): number =>
      Math.round(
        extent * k <= room ? (room - extent * k) / 2 : Math.min(0, Math.max(room - extent * k, room / 2 - point * k)),
      );
    const [graph, size] = [this.#graph, this.#clear(k)];
    this.#move(
      zoomIdentity.translate(offset(x, graph.width, size.width), offset(y, graph.height, size.height)).scale(k),
    );
  }

  /** The shortest move that shows a box, or fills the frame with it. */
  #wayTo(box: Box): [number, number] {
    const { k } = this.#at;
    const [[left, top], room] = [this.#at.apply([box.x, box.y]), this.#clear(k)];
    const way = (start: number, spare: number): number =>
      Math.min(Math.max(start, Math.min(spare, 0)), Math.max(spare, 0)) - start;
    return [way(left, room.width - box.width * k), way(top, room.height - box.height * k)];
  }

  #bringIn(box: Box): void {
    this.pan(...this.#wayTo(box));
  }

  /** A picture that fits stays whole, since it has no minimap. */
  #keptInSight(at: ZoomTransform): ZoomTransform {
    const room = this.#clear(at.k);
    const within = (start: number, extent: number, frame: number): number => {
      const kept = this.#whole >= at.k ? extent : Math.min(KEPT, extent, frame);
      return Math.min(Math.max(start, kept - extent), frame - kept);
    };
    const [x, y] = [
      within(at.x, this.#graph.width * at.k, room.width),
      within(at.y, this.#graph.height * at.k, room.height),
    ];
    return zoomIdentity.translate(x, y).scale(at.k);
  }

  #jumpTo(event: PointerEvent): void {
    const matrix = this.#map.querySelector("svg")?.getScreenCTM();
    if (!matrix) return;
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix.inverse());
    this.#untouched = false;
    this.#centre(point.x, point.y, this.#at.k);
  }

  #move(transform: ZoomTransform): void {
    this.#zoom.transform(select(this.#frame), this.#keptInSight(transform));
  }

  #apply(at: ZoomTransform): void {
    this.#at = at;
    this.#canvas.style.transform = `translate(${at.x}px, ${at.y}px) scale(${at.k})`;
    this.#canvas.classList.toggle("far", at.k < FAR);
    this.#map.hidden = this.#whole >= at.k || this.#size.width === 0;
    this.#figure.dataset.map = this.#map.hidden ? "" : this.#mapPlace;
    const room = this.#clear(at.k);
    const seen = { x: -at.x / at.k, y: -at.y / at.k, width: room.width / at.k, height: room.height / at.k };
    const outline = this.#map.querySelector(".window");
    for (const [name, value] of Object.entries(seen)) outline?.setAttribute(name, String(value));
    this.#lettering.show(at.k < FAR ? undefined : seen);
  }
}
