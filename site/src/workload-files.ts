// The files of a workload, from a drop or a picker, and their bytes in batches.

export interface Source {
  name: string;
  content: Blob;
  /** Equal for a file or a paste that is given twice. */
  identity: string;
}

/** The next bytes of a file, in base64. internal/session/workload.go reads it. */
export interface Chunk {
  name: string;
  content: string;
  first: boolean;
  last: boolean;
  failure?: string;
}

const BATCH_BYTES = 256 << 10;

export function sourceOf(file: File, name = file.webkitRelativePath || file.name): Source {
  return { name, content: file, identity: `${name} ${file.size} ${file.lastModified}` };
}

/** Leaves out what is hidden within a folder, as the command line does. */
export function picked(files: Iterable<File>): Source[] {
  return [...files].map((file) => sourceOf(file)).filter(({ name }) => !name.includes("/."));
}

/** A drop's entries can be had only while its event runs, so this takes them before it awaits anything. */
export async function dropped(transfer: DataTransfer): Promise<Source[]> {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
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

function chunkOf({ name, content }: Source, start: number): Promise<Chunk> {
  const chunk = { name, content: "", first: start === 0, last: start + BATCH_BYTES >= content.size };
  return new Promise((done) => {
    const reader = new FileReader();
    reader.onload = () => done({ ...chunk, content: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => done({ ...chunk, failure: "the browser could not read it; it may have changed since it was chosen" });
    reader.readAsDataURL(content.slice(start, start + BATCH_BYTES));
  });
}

/** Yields small files together and large ones in parts, each batch with the share of all bytes that it completes. */
export function* batches(sources: Source[]): Generator<{ chunks: Promise<Chunk[]>; done: number }> {
  const total = sources.reduce((sum, { content }) => sum + content.size, 1);
  let pending: Promise<Chunk>[] = [];
  let [sent, size] = [0, 0];
  for (const source of sources) {
    for (let start = 0; start === 0 || start < source.content.size; start += BATCH_BYTES) {
      pending.push(chunkOf(source, start));
      size += Math.min(source.content.size - start, BATCH_BYTES);
      if (size < BATCH_BYTES) continue;
      sent += size;
      yield { chunks: Promise.all(pending), done: sent / total };
      [pending, size] = [[], 0];
    }
  }
  yield { chunks: Promise.all(pending), done: 1 };
}
