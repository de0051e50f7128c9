// Most of the cost of a large picture is the browser's work on what nobody can see. So Go cuts such a picture into
// tiles of a few cards, and puts their text in comments. This shows a tile when it comes into sight, writes its text
// out, a little in each frame, and takes that away again. The style sheet hides the other tiles' shapes in a vast
// picture, and in any picture until it has been painted once.

import { type Box, overlap } from "./shapes.ts";

const TILES_PER_FRAME = 8;
/** Beyond so many, those that are out of sight lose their text, or each zoom would lay all of it out again. */
const MOST_SHOWN = 80;
/** Long enough for what is in sight to be painted first. */
const OPENING_MS = 120;

interface Tile extends Box {
  element: Element;
}

function tileOf(element: Element): Tile {
  const [x = 0, y = 0, width = 0, height = 0] = element.getAttribute("data-tile")?.split(" ").map(Number) ?? [];
  return { element, x, y, width, height };
}

function commentsIn({ element }: Tile): Comment[] {
  return [...element.children].flatMap((group) => [...group.childNodes].filter((node) => node instanceof Comment));
}

function around({ x, y, width, height }: Box): Box {
  return { x: x - width / 2, y: y - height / 2, width: 2 * width, height: 2 * height };
}

export class Lettering {
  #tiles: Tile[] = [];
  /** The tiles that have been in sight. Their shapes show at once, and their text follows. */
  readonly #shown = new Set<Tile>();
  readonly #written = new Set<Tile>();
  #seen: Box | undefined;
  #waitsForFrame = false;

  constructor() {
    // The window outlives an element that is taken out of its page, and must not keep the picture in memory.
    const self = new WeakRef(this);
    addEventListener("beforeprint", () => self.deref()?.writeAll());
    addEventListener("afterprint", () => self.deref()?.eraseUnseen());
  }

  /** Starts on a new picture. */
  read(canvas: Element): void {
    this.#tiles = [...canvas.querySelectorAll("[data-tile]")].map(tileOf);
    this.#shown.clear();
    this.#written.clear();
    const opening = canvas.querySelector(".opening");
    if (opening) setTimeout(() => opening.classList.remove("opening"), OPENING_MS);
  }

  /** seen is the part of the picture that is in the frame, if it is large enough to read. */
  show(seen: Box | undefined): void {
    this.#seen = seen;
    if (!seen) return;
    // A new picture's first frame has all its text, and nothing that is out of sight.
    if (this.#written.size === 0) {
      for (const tile of this.#unwritten(seen)) this.#write(tile);
    } else {
      this.#catchUpLater();
    }
  }

  /** Paper shows the whole picture. */
  writeAll(): void {
    for (const tile of this.#tiles) {
      if (!this.#written.has(tile)) this.#write(tile);
    }
  }

  /** Takes the text from the tiles that are neither in sight nor next to it. */
  eraseUnseen(): void {
    const near = this.#seen && around(this.#seen);
    for (const tile of this.#shown) {
      if (!near || !overlap(tile, near)) this.#erase(tile);
    }
  }

  #unwritten(area: Box): Tile[] {
    return this.#tiles.filter((tile) => overlap(tile, area) && !this.#written.has(tile));
  }

  #catchUpLater(): void {
    if (this.#waitsForFrame) return;
    this.#waitsForFrame = true;
    requestAnimationFrame(() => {
      this.#waitsForFrame = false;
      if (this.#seen) this.#catchUp(this.#seen);
    });
  }

  #catchUp(seen: Box): void {
    const due = this.#unwritten(seen);
    if (due.length === 0) return;
    if (this.#shown.size > MOST_SHOWN) this.eraseUnseen();
    for (const tile of due) this.#showShapes(tile);
    // Any change paints the whole picture again, so one that is needed takes the neighbours along.
    const wanted = new Set([...due, ...this.#unwritten(around(seen))]);
    for (const tile of [...wanted].slice(0, TILES_PER_FRAME)) this.#write(tile);
    if (due.length > TILES_PER_FRAME) this.#catchUpLater();
  }

  #showShapes(tile: Tile): void {
    tile.element.classList.add("seen");
    this.#shown.add(tile);
  }

  #write(tile: Tile): void {
    this.#showShapes(tile);
    for (const text of commentsIn(tile)) text.parentElement?.insertAdjacentHTML("beforeend", text.data);
    this.#written.add(tile);
  }

  #erase(tile: Tile): void {
    for (const text of commentsIn(tile)) {
      while (text.nextSibling) text.nextSibling.remove();
    }
    tile.element.classList.remove("seen");
    this.#shown.delete(tile);
    this.#written.delete(tile);
  }
}
