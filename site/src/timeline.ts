// The timeline's arrow keys. They press the buttons that Go drew, so they can do nothing that a click cannot.

/** Returns whether the key was one of the timeline's. */
export function timelineKey(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  const pane = target.closest(".pane");
  if (!pane || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return false;
  const tracks = [...pane.querySelectorAll(".timeline .track")];
  const row = target.closest(".track") ?? pane.querySelector(".track.selected");
  const at = row ? tracks.indexOf(row) : -1;
  const buttons: Record<string, HTMLElement | null | undefined> = {
    ArrowUp: tracks[Math.max(at - 1, 0)]?.querySelector<HTMLElement>(".name"),
    ArrowDown: tracks[Math.min(at + 1, tracks.length - 1)]?.querySelector<HTMLElement>(".name"),
    ArrowRight: row?.querySelector<HTMLElement>("[aria-expanded=false]"),
    ArrowLeft: row?.querySelector<HTMLElement>("[aria-expanded=true]"),
  };
  const button = buttons[event.key];
  button?.focus();
  button?.click();
  return Boolean(button);
}
