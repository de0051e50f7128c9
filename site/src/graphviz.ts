// Hosts go-graphviz's own graphviz.wasm. Run inside Go's WebAssembly, as that library would, it is 100 times slower.

interface Exports {
  memory: WebAssembly.Memory;
  gvplugin_dot_layout_LTX_library: WebAssembly.Global;
  gvplugin_core_LTX_library: WebAssembly.Global;
  malloc(size: number): number;
  free(pointer: number): void;
  gvContext(): number;
  gvAddLibrary(context: number, library: number): void;
  agmemread(text: number): number;
  agclose(graph: number): number;
  gvLayout(context: number, graph: number, engine: number): number;
  gvFreeLayout(context: number, graph: number): number;
  gvRenderData(context: number, graph: number, format: number, result: number, length: number): number;
}

/** The build keeps only these. */
export const EXPORTS: (keyof Exports)[] = [
  "memory",
  "gvplugin_dot_layout_LTX_library",
  "gvplugin_core_LTX_library",
  "malloc",
  "free",
  "gvContext",
  "gvAddLibrary",
  "agmemread",
  "agclose",
  "gvLayout",
  "gvFreeLayout",
  "gvRenderData",
];

/** Graphviz leaks even when all is freed, so an instance is dropped once it has grown to this. */
const MOST_BYTES = 24 << 20;

export class Graphviz {
  readonly #module: WebAssembly.Module;
  #instance: { api: Exports; context: number } | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  instantiate(): Exports {
    const imports: Record<string, Record<string, () => number>> = {};
    for (const { module, name } of WebAssembly.Module.imports(this.#module)) {
      imports[module] ??= {};
      // A write that never makes progress would be retried for ever.
      imports[module][name] = name === "fd_write" ? () => 8 : () => 0;
    }
    return new WebAssembly.Instance(this.#module, imports).exports as unknown as Exports;
  }

  /** Makes sure that the next layout need not wait for an instance. */
  prepare(): { api: Exports; context: number } {
    if (this.#instance) return this.#instance;
    const api = this.instantiate();
    const context = api.gvContext();
    api.gvAddLibrary(context, api.gvplugin_dot_layout_LTX_library.value);
    api.gvAddLibrary(context, api.gvplugin_core_LTX_library.value);
    this.#instance = { api, context };
    return this.#instance;
  }

  /** Returns the layout in the "plain" format. */
  layout(dot: string): string {
    const instance = this.prepare();
    const { api, context } = instance;
    this.#instance = undefined; // it is in no state to be used again if this throws
    const bytes = new TextEncoder().encode(`${"\0".repeat(8)}dot\0plain\0${dot}\0`);
    const result = api.malloc(bytes.length);
    const [length, engine, format, text] = [result + 4, result + 8, result + 12, result + 18];
    new Uint8Array(api.memory.buffer).set(bytes, result);
    const graph = api.agmemread(text);
    if (!graph || api.gvLayout(context, graph, engine) || api.gvRenderData(context, graph, format, result, length)) {
      throw new Error("Graphviz failed");
    }
    const view = new DataView(api.memory.buffer);
    const output = view.getUint32(result, true);
    const plain = new TextDecoder().decode(new Uint8Array(api.memory.buffer, output, view.getUint32(length, true)));
    if (api.memory.buffer.byteLength < MOST_BYTES) {
      api.gvFreeLayout(context, graph);
      api.agclose(graph);
      api.free(output);
      api.free(result);
      this.#instance = instance;
    }
    return plain;
  }
}
