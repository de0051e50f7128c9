// The script that holds both WebAssembly modules, for where they cannot be fetched. Here BUILD has their contents.
//
// They are packed with Zstandard. Browsers unpack only gzip by themselves, which would make the file a sixth larger.

import { decompress } from "fzstd";
import { fromBase64 } from "./packing.ts";

globalThis.planscopeModules = (name) => decompress(fromBase64(BUILD[name])) as Uint8Array<ArrayBuffer>;
