// Writes go-graphviz's graphviz.wasm without what the page cannot use, which is most of its download.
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
  labels: ["make_html_label", "emit_html_label", "placeLabels", "place_portlabel"],
  images: ["gvusershape_size", "gvrender_usershape"],
  styles: ["round_corners", "wedgedEllipse", "stripedBox", "taper"],
  edges: ["orthoEdges", "arrowOrthoClip", "makeStraightEdges", "dot_compoundEdges", "dot_concentrate", "resolvePort"],
  clusters: ["expand_cluster", "build_skeleton", "cccomps", "putGraphs", "pack_graph", "packGraphs", "packSubgraphs"],
  formats: ["agwrite", "attach_attrs_and_arrows", "parseXDotF", "parseXDotFOn", "gv_fopen"],
  gvpr: ["exeval", "excast", "exerror", "exwarn", "fmtquote", "strftime", "localtime"],
};

/** Tables that only dropped code reads, each from one symbol up to another. */
const UNUSED_DATA = [
  ["lab_gamut_data", "gvevent_key_binding_size"], // colours, and gvpr's grammar
  ["palette_pastel", "palette_adam"],
  ["__exp_data", "__pow_log_data"], // for exp and log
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
function dropColourTable(data: Buffer): void {
  const [first, last, entrySize] = ["/accent3/1", "yellowgreen", 12];
  const pointer = Buffer.alloc(4);
  pointer.writeUInt32LE(data.indexOf(`${first}\0`));
  for (let entry = data.indexOf(pointer), name = ""; name !== last; entry += entrySize) {
    const start = data.readUInt32LE(entry);
    name = data.toString("latin1", start, data.indexOf(0, start));
    data.fill(0, entry, entry + entrySize);
  }
}

/** Every number in the code that could be an address. */
function addressesIn(module: binaryen.Module): number[] {
  const functions = Array.from({ length: module.getNumFunctions() }, (_, i) => module.getFunctionByIndex(i));
  const code = functions.map(binaryen.getFunctionInfo).map(({ body }) => (body ? binaryen.emitText(body) : ""));
  return [...code.join("").matchAll(/(?:i32\.const |offset=)(\d+)/g)].map(([, number]) => Number(number));
}

/**
 * Clears the string literals that nothing points to any more. The linker puts them all first, with one zero after
 * each, and may keep one as the end of another. So a literal stays from the first place that is pointed to.
 */
function dropLiterals(data: Buffer, inCode: number[]): void {
  const end = data.indexOf("\0\0", data.indexOf("digraph"));
  const pointedTo = new Set(inCode);
  for (let at = end - (end % 4); at + 4 <= data.length; at += 4) pointedTo.add(data.readUInt32LE(at));
  for (const { 0: literal, index } of data.toString("latin1", 0, end).matchAll(/(?<=\0)[\s -~]+(?=\0)/g)) {
    for (let at = index; at < index + literal.length && !pointedTo.has(at); at++) data[at] = 0;
  }
}

/** To be called once the code is trimmed. `binary` is the whole module, which still has its symbols. */
function dropData(module: binaryen.Module, binary: Binary): void {
  const symbols = host(binary);
  const data = Buffer.alloc(readGlobal(symbols, "__data_end"));
  // A hosted instance has run, so the bytes come from one that has not.
  data.set(new Uint8Array(symbols.instantiate().memory.buffer, 0, data.length));
  const inCode = addressesIn(module);
  for (const [first, next] of UNUSED_DATA) {
    const [from, to] = [readGlobal(symbols, first), readGlobal(symbols, next)];
    if (inCode.some((address) => from <= address && address < to)) throw new Error(`Graphviz still reads ${first}`);
    data.fill(0, from, to);
  }
  dropColourTable(data);
  dropLiterals(data, inCode);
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
  dropExports(module);
  module.runPasses(["dce", "remove-unused-module-elements", "reorder-functions"]);
  dropData(module, binary);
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
