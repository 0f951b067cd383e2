// usage: node bundle.js SOURCE_FOLDER OUT.cpp
// Makes each page one HTML file, whose policy lets only its own script and style run, and writes both as C++.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const [source, out] = process.argv.slice(2);

const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const modules = fileURLToPath(new URL("node_modules", import.meta.url));

function page(name, { connect, body = "", notice = "" }) {
  const { outputFiles } = buildSync({
    entryPoints: [`${source}/${name}/main.ts`],
    nodePaths: [modules],
    banner: { js: notice },
    bundle: true,
    minify: true,
    target: "es2022",
    // uPlot hands the browser's language to Intl, which throws on the "en-US@posix" of a host without a locale.
    define: { navigator: '{"language":"en-US"}' },
    outdir: ".",
    write: false,
  });
  const [script, style] = [".js", ".css"].map((end) => outputFiles.find((file) => file.path.endsWith(end)).text);
  const policy =
    `default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}; img-src data:; ` +
    `connect-src ${connect}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>gemello</title>
<style>${style}</style>
</head>
<body>
<noscript>This page is drawn by its own script, which the browser has turned off.</noscript>
${body}
<script>${script}</script>
</body>
</html>
`;
}

const constant = (name, text) => `const std::string_view ${name} = R"page(${text})page"sv;\n`;
const data = "<!-- data -->";
const [before, after] = page("report", {
  connect: "'none'",
  body: `<script id="data" type="application/json">${data}</script>`,
  notice: `/* This includes uPlot.\n${readFileSync(`${modules}/uplot/LICENSE`, "utf8")}*/`,
}).split(data);
writeFileSync(
  out,
  '#include "page/bundles.h"\nusing namespace std::string_view_literals;\nnamespace gemello {\n' +
    constant("report_before_data", before) +
    constant("report_after_data", after) +
    constant("dashboard_html", page("dashboard", { connect: "'self'" })) +
    "}\n",
);
