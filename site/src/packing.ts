// Undoes base64 and gzip, which links are packed in.

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** A browser expands each piece whole, up to a thousandfold, so small pieces let a reader stop in time. */
export function gunzip(bytes: Uint8Array<ArrayBuffer>): ReadableStream<Uint8Array<ArrayBuffer>> {
  const piece = 8192;
  let at = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(output): void {
      output.enqueue(bytes.subarray(at, at + piece));
      at += piece;
      if (at >= bytes.length) output.close();
    },
  });
  return pieces.pipeThrough(new DecompressionStream("gzip"));
}
