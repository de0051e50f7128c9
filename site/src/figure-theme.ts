// The theme of the page that an element is in.
//
// Every site switches its theme in its own way, but all end in the colour of their text. A probe inherits that
// colour, and its transition tells when it changes.

export function pageTheme(probe: Element): "light" | "dark" {
  // A canvas turns any notation of a colour into red, green and blue.
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return "light";
  canvas.fillStyle = getComputedStyle(probe).color;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  const textIsLight = 0.3 * red + 0.59 * green + 0.11 * blue > 140;
  return textIsLight ? "dark" : "light";
}
