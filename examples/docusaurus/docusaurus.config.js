export default {
  title: "Query tuning",
  url: "https://example.com",
  baseUrl: "/",
  scripts: [{ src: "/planscope/planscope.js", defer: true }],
  // A .md file is then Markdown and not MDX, so embed code can be pasted into it.
  markdown: { format: "detect" },
  presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
};
