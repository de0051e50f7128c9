// Laying out text is most of the cost of a large picture, so Go puts each group's text in a comment.
// This writes it out when the group comes into sight, a little in each frame, and takes it away again.
// In a vast picture the style sheet also hides the shapes of a group that is not written.

import { type Box, extentOf, overlap } from "./shapes.ts";

const GROUPS_PER_FRAME = 40;
/** Beyond so many, those that are out of sight lose their text, or each zoom would lay all of it out again. */
const MOST_WRITTEN = 400;

interface Group {
  element: Element;
  box: Box;
  text: Comment;
}

function around({ x, y, width, height }: Box): Box {
  return { x: x - width / 2, y: y - height / 2, width: 2 * width, height: 2 * height };
}

export class Lettering {
  #groups: Group[] = [];
  readonly #written = new Set<Group>();
  #seen: Box | undefined;
  #frame = 0;

  /** Starts on a new picture. */
  read(canvas: Element): void {
    this.#groups = [];
    this.#written.clear();
    for (const element of canvas.querySelector(".waiting")?.children ?? []) {
      const text = element.lastChild;
      if (text instanceof Comment) this.#groups.push({ element, box: extentOf(element), text });
    }
  }

  /** seen is the part of the picture that is in the frame, if it is large enough to read. */
  show(seen: Box | undefined): void {
    this.#seen = seen;
    if (this.#written.size === 0) this.#write();
    else this.#later();
  }

  #later(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#write();
    });
  }

  #write(): void {
    const seen = this.#seen;
    if (!seen) return;
    const unwritten = (area: Box): Group[] => this.#groups.filter((group) => overlap(group.box, area) && !this.#written.has(group));
    const due = unwritten(seen);
    if (due.length > 0 && this.#written.size > MOST_WRITTEN) this.#eraseOutside(around(seen));
    // Any change paints the whole picture again, so one that is needed takes the neighbours along.
    const batch = due.length > 0 && this.#written.size > 0 ? new Set([...due, ...unwritten(around(seen))]) : due;
    for (const group of [...batch].slice(0, GROUPS_PER_FRAME)) {
      group.element.insertAdjacentHTML("beforeend", group.text.data);
      group.element.classList.add("written");
      this.#written.add(group);
    }
    if (due.length > GROUPS_PER_FRAME) this.#later();
  }

  #eraseOutside(area: Box): void {
    for (const group of this.#written) {
      if (overlap(group.box, area)) continue;
      while (group.text.nextSibling) group.text.nextSibling.remove();
      group.element.classList.remove("written");
      this.#written.delete(group);
    }
  }
}
