// Writes go-graphviz's graphviz.wasm without what the page cannot use, which is half of its download.
//
//   node trim-graphviz.mjs FROM TO < graphs.json
//
// Graphviz reaches its other layouts, its renderers and its XML parser through function pointers, so no tool can
// prove them dead. Instead, half of the given graphs are laid out to see which pointers are used. Whatever those
// functions could call directly stays, apart from the features listed here. All the graphs then check the result.

import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";
import { EXPORTS, Graphviz } from "../src/graphviz.ts";

/** Neither the stage graph nor the join map asks for these. */
const UNUSED_FEATURES = {
  labels: ["make_html_label", "emit_html_label", "placeLabels", "gvusershape_size"],
  edges: ["orthoEdges", "dot_compoundEdges", "dot_concentrate"],
  clusters: ["expand_cluster", "cccomps", "putGraphs", "pack_graph", "packGraphs", "packSubgraphs"],
  formats: ["agwrite", "parseXDotF", "parseXDotFOn"],
};

/** Colour tables of Graphviz's other tools, each from one symbol up to another. */
const UNUSED_DATA = [
  ["lab_gamut_data", "lab_gamut_data_size"],
  ["palette_pastel", "palette_adam"],
] as const;

type Binary = Uint8Array<ArrayBuffer>;

// binaryen's types put Function on a module, but it is on the library.
const { setBody } = (binaryen as unknown as binaryen.Module).Function;

function read(binary: Binary): binaryen.Module {
  const { BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SignExt } = binaryen.Features;
  const module = binaryen.readBinary(binary);
  module.setFeatures(BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SignExt);
  return module;
}

function host(binary: Uint8Array): Graphviz {
  return new Graphviz(new WebAssembly.Module(binary as Binary));
}

function readGlobal(graphviz: Graphviz, name: string): number {
  const global = Reflect.get(graphviz.prepare().api, name);
  if (!(global instanceof WebAssembly.Global)) throw new Error(`Graphviz has no symbol ${name}`);
  return global.value;
}

function pointerTable(module: binaryen.Module): binaryen.ElementSegmentInfo {
  return binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0));
}

/** Finds which of the functions that have a pointer are run, by making each set a flag. */
function usedPointers(binary: Binary, graphs: string[]): Set<string> {
  const module = read(binary);
  const names = [...new Set(pointerTable(module).data)];
  const imported = (name: string): boolean => !binaryen.getFunctionInfo(module.getFunction(name)).body;
  for (const name of names.filter((name) => !imported(name))) {
    const { body, results } = binaryen.getFunctionInfo(module.getFunction(name));
    module.addGlobal(`ran ${name}`, binaryen.i32, true, module.i32.const(0));
    module.addGlobalExport(`ran ${name}`, `ran ${name}`);
    const setFlag = module.global.set(`ran ${name}`, module.i32.const(1));
    setBody(module.getFunction(name), module.block(null, [setFlag, body], results));
  }
  const graphviz = host(module.emitBinary());
  for (const graph of graphs) graphviz.layout(graph);
  return new Set(names.filter((name) => imported(name) || readGlobal(graphviz, `ran ${name}`)));
}

/** A sort needs its comparison only for two items or more, which in some corners few graphs have. */
function mayCompare(module: binaryen.Module, name: string): boolean {
  const { params, results } = binaryen.getFunctionInfo(module.getFunction(name));
  return params === binaryen.createType([binaryen.i32, binaryen.i32]) && results === binaryen.i32;
}

function dropPointers(module: binaryen.Module, used: Set<string>): void {
  const { table, name, offset, data } = pointerTable(module);
  const kept = data.map((target) => (used.has(target) || mayCompare(module, target) ? target : "dropped"));
  module.addFunction("dropped", binaryen.none, binaryen.none, [], module.unreachable());
  module.removeElementSegment(name);
  module.addActiveElementSegment(table, name, kept, offset);
}

function dropFeatures(module: binaryen.Module): void {
  for (const name of Object.values(UNUSED_FEATURES).flat()) {
    const { value } = binaryen.getExportInfo(module.getExport(name));
    setBody(module.getFunction(value), module.unreachable());
  }
  // A layout asks what its default colours are, but the page takes only positions from it.
  const found = module.i32.const(0);
  setBody(module.getFunction(binaryen.getExportInfo(module.getExport("colorxlate")).value), found);
}

/** Only colorxlate reads the table of named colours. It has no symbol, so it is found by its first name. */
function dropColourNames(data: Buffer): void {
  const [first, last, entrySize] = ["/accent3/1", "yellowgreen", 12];
  const pointer = Buffer.alloc(4);
  pointer.writeUInt32LE(data.indexOf(`${first}\0`));
  for (let entry = data.indexOf(pointer), name = ""; name !== last; entry += entrySize) {
    const start = data.readUInt32LE(entry);
    name = data.toString("latin1", start, data.indexOf(0, start));
    // The linker may keep another string as the end of a name, so only a palette's prefix goes.
    if (/^\/\w+\/\d+$/.test(name)) data.fill(0, start, start + name.lastIndexOf("/"));
    data.fill(0, entry, entry + entrySize);
  }
}

function dropData(module: binaryen.Module, binary: Binary): void {
  const symbols = host(binary);
  const data = new Uint8Array(readGlobal(symbols, "__data_end"));
  // A hosted instance has run, so the bytes come from one that has not.
  data.set(new Uint8Array(symbols.instantiate().memory.buffer, 0, data.length));
  for (const [from, to] of UNUSED_DATA) data.fill(0, readGlobal(symbols, from), readGlobal(symbols, to));
  dropColourNames(Buffer.from(data.buffer));
  const unlimited = -1;
  module.removeExport("memory");
  module.setMemory(module.getMemoryInfo().initial, unlimited, "memory", [{ offset: module.i32.const(0), data }]);
}

function dropExports(module: binaryen.Module): void {
  const exports = Array.from({ length: module.getNumExports() }, (_, i) => module.getExportByIndex(i));
  for (const { name } of exports.map(binaryen.getExportInfo)) {
    if (!EXPORTS.some((needed) => needed === name)) module.removeExport(name);
  }
}

function trim(binary: Binary, graphs: string[]): Uint8Array {
  const module = read(binary);
  dropPointers(module, usedPointers(binary, graphs));
  dropFeatures(module);
  dropData(module, binary);
  dropExports(module);
  module.runPasses(["dce", "remove-unused-module-elements", "reorder-functions"]);
  return module.emitBinary();
}

const [from = "", to = ""] = process.argv.slice(2);
const graphs: string[] = JSON.parse(readFileSync(0, "utf8"));
const whole = readFileSync(from);
const trimmed = trim(whole, graphs.slice(0, graphs.length / 2));
const [before, after] = [host(whole), host(trimmed)];
for (const graph of graphs) {
  if (before.layout(graph) !== after.layout(graph)) throw new Error(`the trimmed Graphviz differs on ${graph}`);
}
writeFileSync(to, trimmed);
