// The files of a workload, from a drop or a picker, and their bytes in batches.

export interface Source {
  name: string;
  content: Blob;
  /** Equal for a file or a paste that is given twice. */
  identity: string;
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
  return { name, content: file, identity: `${name} ${file.size} ${file.lastModified}` };
}

export function pasted(text: string): Source {
  return { name: "pasted text", content: new Blob([text]), identity: text };
}

/** Leaves out what is hidden within a folder, as the command line does. */
export function picked(files: Iterable<File>): Source[] {
  return [...files].map((file) => sourceOf(file)).filter(({ name }) => !name.includes("/."));
}

/** A drop's entries can be had only while its event runs, so this takes them before it awaits anything. */
export async function dropped(transfer: DataTransfer): Promise<Source[]> {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? within(entry) : picked(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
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
  children.sort((a, b) => (a.name < b.name ? -1 : 1));
  return (await Promise.all(children.map(within))).flat();
}

async function read({ source: { name, content }, start }: Piece): Promise<[Chunk, Uint8Array]> {
  const chunk = { name, size: 0, first: start === 0, last: start + BATCH_BYTES >= content.size };
  try {
    const bytes = new Uint8Array(await content.slice(start, start + BATCH_BYTES).arrayBuffer());
    return [{ ...chunk, size: bytes.length }, bytes];
  } catch {
    const failure = "the browser could not read it; it may have changed since it was chosen";
    return [{ ...chunk, failure }, new Uint8Array()];
  }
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
  const total = sources.reduce((sum, { content }) => sum + content.size, 1);
  let pending: Piece[] = [];
  let sent = 0;
  let size = 0;
  for (const source of sources) {
    for (let start = 0; start === 0 || start < source.content.size; start += BATCH_BYTES) {
      pending.push({ source, start });
      size += Math.min(source.content.size - start, BATCH_BYTES);
      if (size < BATCH_BYTES) continue;
      sent += size;
      yield { batch: batchOf(pending), done: sent / total };
      pending = [];
      size = 0;
    }
  }
  yield { batch: batchOf(pending), done: 1 };
}
