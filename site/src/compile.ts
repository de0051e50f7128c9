// Compiles the two WebAssembly modules, in parallel and as they arrive.

export interface Modules {
  go: WebAssembly.Module;
  graphviz: WebAssembly.Module;
}

declare global {
  /** What early.ts has started. */
  var planscopeCompiling: Promise<Modules> | undefined;
}

export async function compileBoth(get: (name: keyof Modules) => Promise<Response> | Response): Promise<Modules> {
  const [go, graphviz] = await Promise.all([
    WebAssembly.compileStreaming(get("go")),
    WebAssembly.compileStreaming(get("graphviz")),
  ]);
  return { go, graphviz };
}
