// Saves what Go exports as a file.

import { download } from "./dom.ts";
import type { Answer } from "./engine.ts";
import { rasterize } from "./png.ts";
import { trace } from "./tracing.ts";

const types: Record<string, string> = {
  svg: "image/svg+xml",
  json: "application/json",
  html: "text/html",
  md: "text/markdown",
  dot: "text/vnd.graphviz",
};

export async function saveExport(
  extension: string,
  ask: (format: string) => Promise<Answer | undefined>,
): Promise<void> {
  const format = extension === "png" ? "svg" : extension;
  const answer = await ask(format);
  if (!answer) return;
  const { picture, style = "", file: content = "" } = answer.parts;
  const file = new Blob([picture ? trace(picture, style) : content], { type: types[format] });
  download(`plan.${extension}`, extension === "png" ? await rasterize(file) : file);
}
