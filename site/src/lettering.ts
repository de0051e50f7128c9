// Most of the cost of a large picture is the browser's work on what nobody can see. So Go cuts such a picture into
// tiles of a few cards, and puts their text in comments. This shows a tile when it comes into sight, writes its text
// out, a little in each frame, and takes that away again. The style sheet hides the other tiles' shapes in a vast
// picture, and in any picture until it has been painted once.

import { type Box, overlap } from "./shapes.ts";

const TILES_PER_FRAME = 8;
/** Beyond so many, those that are out of sight lose their text, or each zoom would lay all of it out again. */
const MOST_WRITTEN = 80;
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
  readonly #written = new Set<Tile>();
  #seen: Box | undefined;
  #frame = 0;

  /** Starts on a new picture. */
  read(canvas: Element): void {
    this.#tiles = [...canvas.querySelectorAll("[data-tile]")].map(tileOf);
    this.#written.clear();
    const opening = canvas.querySelector(".opening");
    if (opening) setTimeout(() => opening.classList.remove("opening"), OPENING_MS);
  }

  /** seen is the part of the picture that is in the frame, if it is large enough to read. */
  show(seen: Box | undefined): void {
    this.#seen = seen;
    if (this.#written.size === 0) this.#write(Number.POSITIVE_INFINITY);
    else this.#later();
  }

  #later(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#write(TILES_PER_FRAME);
    });
  }

  #write(most: number): void {
    const seen = this.#seen;
    if (!seen) return;
    const unwritten = (area: Box): Tile[] =>
      this.#tiles.filter((tile) => overlap(tile, area) && !this.#written.has(tile));
    const due = unwritten(seen);
    if (due.length === 0) return;
    if (this.#written.size > MOST_WRITTEN) this.#eraseOutside(around(seen));
    for (const { element } of due) element.classList.add("seen");
    // Any change paints the whole picture again, so one that is needed takes the neighbours along.
    const batch = this.#written.size > 0 ? new Set([...due, ...unwritten(around(seen))]) : due;
    for (const tile of [...batch].slice(0, most)) {
      for (const text of commentsIn(tile)) text.parentElement?.insertAdjacentHTML("beforeend", text.data);
      tile.element.classList.add("seen");
      this.#written.add(tile);
    }
    if (due.length > most) this.#later();
  }

  #eraseOutside(area: Box): void {
    for (const tile of this.#written) {
      if (overlap(tile, area)) continue;
      for (const text of commentsIn(tile)) {
        while (text.nextSibling) text.nextSibling.remove();
      }
      tile.element.classList.remove("seen");
      this.#written.delete(tile);
    }
  }
}
