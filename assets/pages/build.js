// Bundles the files that templates name into static/built/, in a folder that is named for its
// contents. So browsers may keep them for ever, and never mix two versions.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const BUILT = "static/built";
const COMMON = "arcade/common.js"; // Every page has it, so no other bundle repeats its modules.
const FIRST = "arcade/first.js"; // Which even a browser that is too old must be able to read.
const WORKER = "casual/worker.js"; // Not every browser takes a module as a service worker.
const NAMED_ELSEWHERE = [WORKER, "blocks/mesher.js", "arcade/icon-512.png"];
const DRAFT = `${BUILT}/draft`; // As deep as the real folder, for the sake of source maps.

const named = readdirSync("templates", { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".html"))
  .flatMap((name) => [...readFileSync(`templates/${name}`, "utf8").matchAll(/{% static '(.+?)'/g)])
  .map(([, name]) => name);
const inCommon = [
  ...readFileSync(`static/${COMMON}`, "utf8").matchAll(/^export \* from "(.+)"/gm),
].map(([, path]) => resolve("static", dirname(COMMON), path));

/** @type {(entry: string) => import("esbuild").Plugin} */
const leavingOutCommon = (entry) => ({
  name: "common",
  setup({ onResolve }) {
    const path = `./${relative(dirname(entry), COMMON)}`;
    onResolve({ filter: /\.js$/ }, (asked) =>
      inCommon.includes(resolve(asked.resolveDir, asked.path)) ? { path, external: true } : null,
    );
  },
});

/** @param {string} entry */
async function bundle(entry) {
  if (!/\.(js|css)$/.test(entry)) {
    return [{ path: resolve(DRAFT, entry), contents: readFileSync(`static/${entry}`) }];
  }
  const { outputFiles } = await build({
    entryPoints: [`static/${entry}`],
    outdir: join(DRAFT, dirname(entry)),
    write: false,
    logLevel: "error", // The libraries have warnings of their own.
    bundle: true,
    minify: true,
    sourcemap: true,
    sourcesContent: false,
    loader: { ".woff2": "file", ".woff": "file" },
    plugins: entry === COMMON ? [] : [leavingOutCommon(entry)],
    ...(entry === FIRST ? { target: "es2015" } : {}),
    ...([FIRST, WORKER].includes(entry) ? {} : { format: "esm", splitting: true }),
  });
  return outputFiles;
}

const entries = [...new Set([...named, ...NAMED_ELSEWHERE])].sort();
const files = (await Promise.all(entries.map(bundle))).flat();
const hash = files.reduce((sum, file) => sum.update(file.contents), createHash("sha256"));
const folder = join(BUILT, hash.digest("hex").slice(0, 12));

rmSync(BUILT, { recursive: true, force: true });
for (const { path, contents } of files) {
  const target = join(folder, relative(DRAFT, path));
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, contents);
  // The server sends this in its neighbour's place to browsers that take it.
  if (/\.(js|css)$/.test(target)) writeFileSync(`${target}.gz`, gzipSync(contents));
}
writeFileSync(join(BUILT, "version"), relative(BUILT, folder));
