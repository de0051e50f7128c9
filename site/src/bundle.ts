// planscope.bundle.js: the element with all that it would otherwise load on demand.

import "./figure-tools.ts";
import "./embed.ts";
