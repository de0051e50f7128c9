// Stands in for d3-transition and d3-interpolate, which would be an eighth of the page's first script. d3-zoom imports
// them to animate a double tap, and gestures.ts leaves that to the browser. So there is never anything to interrupt.

import { selection } from "d3-selection";

export const interpolateZoom = undefined;

export function interrupt(): void {}

Object.assign(selection.prototype, {
  interrupt() {
    return this;
  },
});
