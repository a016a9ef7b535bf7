// Bundles the browser libraries and fonts from npm into static/vendor/.
import { build } from "esbuild";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";

const outdir = "static/vendor";
rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: readdirSync("assets")
    .filter((name) => /\.(js|css)$/.test(name) && name !== "build.js")
    .map((name) => `assets/${name}`),
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file", ".woff": "file" },
});

const shipped = [
  ...["three", "uplot", "@fontsource-variable/inter", "@fontsource/vt323", "@fontsource/zcool-kuaile"],
  ...["@discord/embedded-app-sdk", "big-integer", "decimal.js-light", "eventemitter3", "lodash.transform", "uuid", "zod"],
  "workbox-core",
];
const licenseOf = (folder) => `${folder}/${readdirSync(folder).find((file) => /^licen[cs]e/i.test(file))}`;
const notice = (name) => `${name}\n\n${readFileSync(licenseOf(`node_modules/${name}`), "utf8")}`;
writeFileSync(`${outdir}/LICENSES.txt`, shipped.map(notice).join("\n\n"));
