// Finds things in a picture by their attributes. Asking the browser would make it lay the picture out.

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  x: number;
  y: number;
}

/** render/graph translates every group to its corner, and starts it with its rectangle. */
export function boxOf(group: Element): Box {
  const [x = 0, y = 0] = (group.getAttribute("transform")?.match(/-?\d+/g) ?? []).map(Number);
  const side = (name: string): number => Number(group.firstElementChild?.getAttribute(name));
  return { x, y, width: side("width"), height: side("height") };
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function nearest<T extends Element>(groups: Iterable<T>, [x, y]: [number, number]): T | undefined {
  let [found, least]: [T | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
  for (const group of groups) {
    const box = boxOf(group);
    const distance = Math.hypot(
      Math.max(box.x - x, 0, x - box.x - box.width),
      Math.max(box.y - y, 0, y - box.y - box.height),
    );
    if (distance < least) [found, least] = [group, distance];
  }
  return found;
}
