// The geometry of a picture in its frame: how large it can be shown, and where it may lie. Nothing here is DOM.

import { type ZoomTransform, zoomIdentity } from "d3-zoom";
import type { Box, Point, Size } from "./shapes.ts";

/** So many pixels of the picture always stay in the frame. */
export const KEPT = 80;
/** The minimap's strip, beside a tall picture or below a wide one. graph.css has the same. */
const MAP = { beside: 96, below: 56 };

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

// These three work along one axis, in the screen's pixels.

/** Where the picture starts if a point is as near to the middle as it can be, without empty room beside it. */
function startToCentre(point: number, extent: number, room: number): number {
  if (extent <= room) return Math.round((room - extent) / 2);
  return Math.round(clamp(room / 2 - point, room - extent, 0));
}

/** The shortest move that puts a span inside the room, or the room inside a longer span. */
function moveToShow(start: number, extent: number, room: number): number {
  const spare = room - extent;
  return clamp(start, Math.min(spare, 0), Math.max(spare, 0)) - start;
}

/** The nearest start that leaves some of the picture in the room, or all of it. */
function startInSight(start: number, extent: number, room: number, whole: boolean): number {
  const kept = whole ? extent : Math.min(KEPT, extent, room);
  return clamp(start, kept - extent, room - kept);
}

export class Framing {
  picture: Size = { width: 1, height: 1 };
  /** With the minimap's strip. It is empty until the browser has laid it out. */
  frame: Size = { width: 0, height: 0 };

  /** The scale at which the whole picture is in view. */
  get wholeScale(): number {
    return Math.min(this.frame.width / this.picture.width, this.frame.height / this.picture.height);
  }

  /** Where the minimap goes. A picture that is whole at this scale has none. */
  mapPlace(scale: number): keyof typeof MAP | undefined {
    const { picture, frame } = this;
    if (this.wholeScale >= scale || frame.width === 0) return undefined;
    const tall = picture.height / frame.height > picture.width / frame.width;
    return tall && frame.width > 6 * MAP.beside ? "beside" : "below";
  }

  /** What is left of the frame once the minimap has its strip. */
  room(scale: number): Size {
    const { width, height } = this.frame;
    const place = this.mapPlace(scale);
    if (place === "beside") return { width: width - MAP.beside, height };
    if (place === "below") return { width, height: Math.max(height - MAP.below, 0) };
    return this.frame;
  }

  /** The part of the picture that is in the frame. */
  seen(at: ZoomTransform): Box {
    const room = this.room(at.k);
    return { x: -at.x / at.k, y: -at.y / at.k, width: room.width / at.k, height: room.height / at.k };
  }

  centredOn(point: Point, scale: number): ZoomTransform {
    const room = this.room(scale);
    const x = startToCentre(point.x * scale, this.picture.width * scale, room.width);
    const y = startToCentre(point.y * scale, this.picture.height * scale, room.height);
    return zoomIdentity.translate(x, y).scale(scale);
  }

  /** The shortest move that shows a box, or fills the frame with it. */
  wayTo(box: Box, at: ZoomTransform): Point {
    const room = this.room(at.k);
    return {
      x: moveToShow(at.applyX(box.x), box.width * at.k, room.width),
      y: moveToShow(at.applyY(box.y), box.height * at.k, room.height),
    };
  }

  /** A picture that fits stays whole, since it has no minimap. */
  keptInSight(at: ZoomTransform): ZoomTransform {
    const room = this.room(at.k);
    const whole = this.wholeScale >= at.k;
    const x = startInSight(at.x, this.picture.width * at.k, room.width, whole);
    const y = startInSight(at.y, this.picture.height * at.k, room.height, whole);
    return zoomIdentity.translate(x, y).scale(at.k);
  }
}
