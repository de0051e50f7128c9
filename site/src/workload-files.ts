// The files of a workload, from a drop or a picker, and their bytes in batches.

export interface Source {
  name: string;
  content: Blob;
  size: number;
  /** Equal for a file or a paste that is given twice. */
  identity: string;
  /**
   * A copy of each part as it was first read, or null if it could not be. A browser refuses to read a file again once
   * it has changed, and a log does change. It moves large Blobs to the disk.
   */
  kept: (Blob | null)[];
}

/** Describes the next bytes of a file. internal/session/workload.go reads it. */
interface Chunk {
  name: string;
  size: number;
  first: boolean;
  last: boolean;
  failure?: string;
}

/** Chunks, and their bytes one after another. */
export interface Batch {
  chunks: Chunk[];
  bytes: Uint8Array;
}

interface Piece {
  source: Source;
  start: number;
}

const BATCH_BYTES = 256 << 10;

function sourceOf(file: File, name = file.webkitRelativePath || file.name): Source {
  return { name, content: file, size: file.size, identity: `${name} ${file.size} ${file.lastModified}`, kept: [] };
}

export function pasted(text: string): Source {
  const content = new Blob([text]);
  return { name: "pasted text", content, size: content.size, identity: text, kept: [] };
}

/** Puts files in the order in which the command line reads a folder. That tells which of two plans is the later. */
function sorted(sources: Source[]): Source[] {
  const key = ({ name }: Source) => name.replaceAll("/", "\0");
  return sources.sort((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
}

/** Leaves out what is hidden within a folder, as the command line does. */
export function picked(files: Iterable<File>): Source[] {
  return sorted([...files].map((file) => sourceOf(file)).filter(({ name }) => !name.includes("/.")));
}

/** A drop's entries can be had only while its event runs, so this takes them before it awaits anything. */
export async function dropped(transfer: DataTransfer): Promise<Source[]> {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? within(entry) : picked(file ? [file] : []);
  });
  return sorted((await Promise.all(found)).flat());
}

/**
 * Gives a file one name, whether it came by itself or with its folder. Go knows a plan without times only by the name
 * of its file.
 */
export function withKnownNames(sources: Source[], known: Source[]): Source[] {
  const file = ({ identity }: Source) => identity.slice(identity.lastIndexOf("/") + 1);
  const inFolder = ({ name }: Source) => name.includes("/");
  const first = new Map<string, Source>();
  return [...known, ...sources]
    .map((source) => {
      const same = first.get(file(source));
      if (!same) first.set(file(source), source);
      return same && inFolder(same) !== inFolder(source) ? { ...source, name: same.name } : source;
    })
    .slice(known.length);
}

export function holdsMany(transfer: DataTransfer): boolean {
  return transfer.files.length > 1 || [...transfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
}

async function within(entry: FileSystemEntry): Promise<Source[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [sourceOf(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (more.length === 0) break;
    children.push(...more.filter(({ name }) => !name.startsWith(".")));
  }
  return (await Promise.all(children.map(within))).flat();
}

async function read({ source, start }: Piece): Promise<[Chunk, Uint8Array]> {
  const chunk = { name: source.name, size: 0, first: start === 0, last: start + BATCH_BYTES >= source.size };
  const index = start / BATCH_BYTES;
  const kept = source.kept[index];
  const part = kept === undefined ? source.content.slice(start, start + BATCH_BYTES) : kept;
  const buffer = await part?.arrayBuffer().catch(() => undefined);
  if (kept === undefined) source.kept[index] = buffer ? new Blob([buffer]) : null;
  if (buffer) return [{ ...chunk, size: buffer.byteLength }, new Uint8Array(buffer)];
  // Reading on would give another report than the one that is shown.
  if (kept)
    throw new Error(`The browser has no room to keep ${source.name}. Use the command line for so large a workload.`);
  return [
    { ...chunk, failure: "the browser could not read it; it may have changed since it was chosen" },
    new Uint8Array(),
  ];
}

async function batchOf(pieces: Piece[]): Promise<Batch> {
  const parts = await Promise.all(pieces.map(read));
  const bytes = new Uint8Array(parts.reduce((sum, [chunk]) => sum + chunk.size, 0));
  let filled = 0;
  for (const [chunk, content] of parts) {
    bytes.set(content, filled);
    filled += chunk.size;
  }
  return { chunks: parts.map(([chunk]) => chunk), bytes };
}

/** Yields small files together and large ones in parts, each batch with the share of all bytes that it completes. */
export function* batches(sources: Source[]): Generator<{ batch: Promise<Batch>; done: number }> {
  const total = sources.reduce((sum, source) => sum + source.size, 1);
  let pending: Piece[] = [];
  let sent = 0;
  let size = 0;
  for (const source of sources) {
    for (let start = 0; start === 0 || start < source.size; start += BATCH_BYTES) {
      pending.push({ source, start });
      size += Math.min(source.size - start, BATCH_BYTES);
      if (size < BATCH_BYTES) continue;
      sent += size;
      yield { batch: batchOf(pending), done: sent / total };
      pending = [];
      size = 0;
    }
  }
  yield { batch: batchOf(pending), done: 1 };
}
