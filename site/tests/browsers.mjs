// What the tests and the benchmark share: finding the browsers, and serving files on loopback.

import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";

/** @param {string[]} names */
function onPath(...names) {
  return process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

// With no path, Playwright uses the Chromium that it installed itself.
export const chromiumOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
};

export const firefoxPath = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");

const types = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".json": "application/json",
};

/**
 * Serves a folder. intercept may answer a path itself, with {status, headers, body}.
 * @param {string} folder
 * @param {(path: string) => {status?: number, headers?: object, body?: string | Buffer} | undefined} [intercept]
 */
export async function serve(folder, intercept) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const file = join(folder, path);
    requests.push(path);
    const own = intercept?.(path, request.url);
    const body = own?.body ?? (existsSync(file) && statSync(file).isFile() ? readFileSync(file) : undefined);
    response.writeHead(own?.status ?? (body === undefined ? 404 : 200), {
      "content-type": types[extname(path)] ?? "text/plain",
      ...own?.headers,
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, close };
}
