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
  labels: ["make_html_label", "emit_html_label", "free_html_label", "placeLabels", "place_portlabel", "latin1ToUTF8"],
  images: ["gvusershape_size", "gvrender_usershape"],
  styles: ["round_corners", "wedgedEllipse", "stripedBox", "taper", "parse_style", "gvrender_set_style"],
  links: ["emit_map_rect", "dotneato_closest"],
  arrows: ["arrow_gen", "arrowStartClip", "arrowEndClip"],
  edges: ["orthoEdges", "arrowOrthoClip", "makeStraightEdges", "dot_compoundEdges", "dot_concentrate", "resolvePort"],
  clusters: ["expand_cluster", "build_skeleton", "undoClusterEdges"],
  packing: ["cccomps", "putGraphs", "pack_graph", "packGraphs", "packSubgraphs"],
  formats: ["agwrite", "attach_attrs_and_arrows", "parseXDotF", "parseXDotFOn", "gv_fopen"],
  gvpr: ["exeval", "excast", "exerror", "exwarn", "fmtquote", "strftime", "localtime"],
  hugeAngles: ["__rem_pio2_large"],
  failures: ["__assert_fail", "aagerror", "gvplugin_list"], // a trap fails the layout just as well
};

/** These may be called, but to no purpose: the page shows no message of Graphviz, and uses no colours or files. */
const IDLE_FUNCTIONS = ["agerr", "agerrorf", "agwarningf", "fprintf", "strerror", "colorxlate", "safefile"];

/** Tables that only dropped code reads, each from one symbol up to another, with so many more bytes on either side. */
const UNUSED_DATA = [
  { first: "lab_gamut_data", next: "gvevent_key_binding_size" }, // colours, and gvpr's grammar
  { first: "palette_pastel", next: "palette_adam" },
  { first: "__exp_data", next: "__pow_log_data", before: 2824, after: 4096 }, // for huge angles, exp, log and pow
];

/** Lists that have no symbol, each by its first and its last string. */
const UNUSED_LISTS = [
  ["/accent3/1", "yellowgreen"], // named colours: Graphviz's own, POV-Ray's and SVG's
  ["bakerschoc", "yellowgreen"],
  ["aliceblue", "yellowgreen"],
  ["accent3", "ylorrd9"], // palettes
  ["AElig", "zwnj"], // HTML's entities
  ["sizeof(XML_Char)", "\\xFF"], // Expat's messages
  ["%%BeginProlog", "%%BeginProlog"], // PostScript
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
  const exported = (name: string) => module.getFunction(binaryen.getExportInfo(module.getExport(name)).value);
  for (const name of Object.values(UNUSED_FEATURES).flat()) setBody(exported(name), module.unreachable());
  for (const idle of IDLE_FUNCTIONS.map(exported)) {
    setBody(idle, binaryen.getFunctionInfo(idle).results === binaryen.none ? module.nop() : module.i32.const(0));
  }
}

/** Clears a list from the pointer to its first string up to the pointer to its last. */
function dropList(data: Buffer, first: string, last: string): void {
  const find = (text: string, from: number): number => {
    for (let at = from; at + 4 <= data.length; at += 4) {
      const address = data.readUInt32LE(at);
      if (address < data.length && data.toString("latin1", address, address + text.length) === text) return at;
    }
    throw new Error(`Graphviz has no list with ${text}`);
  };
  const start = find(first, tablesStart(data));
  data.fill(0, start, find(last, start) + 4);
}

/** The linker puts all the string literals first, with one zero after each, and then the tables. */
function tablesStart(data: Buffer): number {
  const end = data.indexOf("\0\0", data.indexOf("digraph"));
  return end - (end % 4);
}

/** Every number in the code that could be an address. */
function addressesIn(module: binaryen.Module): number[] {
  const functions = Array.from({ length: module.getNumFunctions() }, (_, i) => module.getFunctionByIndex(i));
  const code = functions.map(binaryen.getFunctionInfo).map(({ body }) => (body ? binaryen.emitText(body) : ""));
  return [...code.join("").matchAll(/(?:i32\.const |offset=)(\d+)/g)].map(([, number]) => Number(number));
}

/**
 * Clears the string literals that nothing points to any more. The linker may keep one as the end of another, so a
 * literal stays from the first place that is pointed to.
 */
function dropLiterals(data: Buffer, inCode: number[]): void {
  const end = tablesStart(data);
  const pointedTo = new Set(inCode);
  for (let at = end; at + 4 <= data.length; at += 4) pointedTo.add(data.readUInt32LE(at));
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
  for (const { first, next, before = 0, after = 0 } of UNUSED_DATA) {
    const [from, to] = [readGlobal(symbols, first) - before, readGlobal(symbols, next) + after];
    if (inCode.some((address) => from <= address && address < to)) throw new Error(`Graphviz still reads ${first}`);
    data.fill(0, from, to);
  }
  for (const [first, last] of UNUSED_LISTS) dropList(data, first, last);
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
  module.runPasses(["remove-unused-module-elements"]); // which makes the next step quicker
  binaryen.setShrinkLevel(2);
  module.optimize(); // removes all that only the dropped code needed
  module.runPasses(["reorder-functions"]);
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
