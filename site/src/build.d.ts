/** Filled in by site/build. Files are named by their content, so that versions cannot mix. */
declare const BUILD: {
  version: string;
  worker: string; // its source
  go: string;
  graphviz: string;
  modules: string; // a classic script with both, for where fetch does not work
  workbench: string; // what planscope.js loads on demand
  inline: boolean; // that script is part of this file
  offline: string[];
};

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.html" {
  const text: string;
  export default text;
}
