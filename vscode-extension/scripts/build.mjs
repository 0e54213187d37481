// Fills dist/ with the bundled extension, the server's wheel from this checkout, and the licences of both.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const extension = fileURLToPath(new URL("..", import.meta.url));
const checkout = join(extension, "..");
const dist = join(extension, "dist");

/** Bundles the extension, and returns the folders of the npm packages that went into it. */
async function bundle() {
  const { metafile } = await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    external: ["vscode"],
    platform: "node",
    target: "node20",
    bundle: true,
    minify: true,
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).map((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  return [...new Set(folders.filter(Boolean))].sort();
}

function writeLicences(packages) {
  const read = (folder) => {
    const name = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return readFileSync(join(folder, name), "utf8");
  };
  const bundled = packages.map(
    (folder) => `${folder.split("node_modules/").pop()}\n\n${read(join(extension, folder))}`,
  );
  writeFileSync(join(dist, "LICENSES.txt"), [`specloom\n\n${read(checkout)}`, ...bundled].join("\n\n"));
}

function buildWheel() {
  const pip = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", dist, checkout];
  const builders = [
    ["uv", ["build", "--quiet", "--wheel", "--out-dir", dist, checkout]],
    [process.platform === "win32" ? "py" : "python3", pip],
  ];
  for (const [program, args] of builders) {
    const { error, status } = spawnSync(program, args, { stdio: "inherit" });
    if (error?.code === "ENOENT") continue;
    if (status !== 0) throw new Error(`${program} could not build the server's wheel.`);
    rmSync(join(dist, ".gitignore"), { force: true });
    return;
  }
  throw new Error("Building the server's wheel needs uv, or Python 3.11 or newer with pip.");
}

rmSync(dist, { recursive: true, force: true });
writeLicences(await bundle());
buildWheel();
