// The page's side of the offline copy, which service-worker.ts keeps.

import { download } from "./dom.ts";

async function downloadThroughWorker(link: HTMLAnchorElement): Promise<void> {
  const response = await fetch(link.href).catch(() => undefined);
  if (response?.ok) download("planscope.html", await response.blob());
  else location.assign(link.href); // the browser says what is wrong
}

export function keepOffline(): void {
  if (BUILD.inline || location.protocol === "file:") return;
  // The download of the offline copy waits, so as not to compete with the first graph.
  setTimeout(() => navigator.serviceWorker?.register("service-worker.js").catch(() => undefined), 1500);
  // Chromium follows a download link without asking the service worker.
  const link = document.querySelector<HTMLAnchorElement>('a[href="planscope.html"]');
  link?.addEventListener("click", (event) => {
    if (!navigator.serviceWorker?.controller) return;
    event.preventDefault();
    void downloadThroughWorker(link);
  });
}
