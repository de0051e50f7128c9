// Finds things in a picture by their attributes. Asking the browser would make it lay the picture out.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Point, Size {}

/** render/graph translates every group to its corner, and starts it with its rectangle. */
export function boxOf(group: Element): Box {
  const corner = group.getAttribute("transform")?.match(/-?\d+/g) ?? [];
  const [x = 0, y = 0] = corner.map(Number);
  const side = (name: string): number => Number(group.firstElementChild?.getAttribute(name));
  return { x, y, width: side("width"), height: side("height") };
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function distanceTo(box: Box, { x, y }: Point): number {
  const across = Math.max(box.x - x, 0, x - box.x - box.width);
  const down = Math.max(box.y - y, 0, y - box.y - box.height);
  return Math.hypot(across, down);
}

export function nearest(groups: Iterable<SVGElement>, point: Point): SVGElement | undefined {
  let found: SVGElement | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const group of groups) {
    const distance = distanceTo(boxOf(group), point);
    if (distance >= least) continue;
    found = group;
    least = distance;
  }
  return found;
}
