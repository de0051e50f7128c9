// Turns an exported SVG into a PNG, which only a browser can do.

/** The most pixels, and the longest side, that every browser's canvas takes. iOS allows the fewest pixels. */
const MOST_PIXELS = 4096 * 4096;
const LONGEST_SIDE = 16_000;

export async function rasterize(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = image;
  const scale = Math.min(2, Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
  if (scale < 0.5) throw new Error("This picture is too large for a readable PNG. Fold some of it, or export SVG.");
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser has no room for the PNG. Fold some of the picture, or export SVG.");
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
