import { readdirSync } from "node:fs";
import { onPath, pathFolders, run, WINDOWS } from "./programs";

export interface Python {
  /** The interpreter itself, and no launcher or shim. */
  path: string;
  version: string;
}

const PROBE =
  "import json, os, sys; assert sys.version_info >= (3, 11); " +
  "print(json.dumps([os.path.realpath(sys.executable), sys.executable, '{}.{}'.format(*sys.version_info)]))";

/** Each Python 3.11 or newer on this machine, once, the user's default first. Nothing is downloaded. */
export async function* pythons(): AsyncGenerator<Python> {
  const seen = new Set<string>();
  for await (const candidate of candidates()) {
    const answer = await run(candidate, ["-I", "-c", PROBE]).then(JSON.parse).catch(nothing);
    const [real, path, version] = Array.isArray(answer) ? answer : [];
    if (!real || seen.has(real)) continue;
    seen.add(real);
    yield { path, version };
  }
}

async function* candidates(): AsyncGenerator<string> {
  // Without arguments, the Windows launcher starts its default Python. With -0p it lists them all.
  const launchers = WINDOWS ? onPath("py") : [];
  yield* launchers;
  // pyenv for Windows puts batch files on PATH.
  yield* ["python3", "python", ...versionedNames()].flatMap((name) => onPath(name, [".exe", ".bat", ".cmd"]));
  for (const launcher of launchers)
    yield* (await run(launcher, ["-0p"]).catch(nothing)).match(/[a-z]:\\.*\.exe/gi) ?? [];
  // The interpreters that uv manages are often not on PATH.
  for (const uv of onPath("uv").slice(0, 1)) {
    const list = ["python", "list", "--only-installed", "--output-format", "json"];
    const listed = await run(uv, list).then(JSON.parse).catch(nothing);
    yield* Array.isArray(listed) ? listed.map((each) => each.path) : [];
    // An older uv has no such list.
    yield* [await run(uv, ["python", "find", "--no-project", "--system", ">=3.11"]).catch(nothing)].filter(Boolean);
  }
}

/** Those like `python3.12` that PATH has, the newest first. */
function versionedNames(): string[] {
  const minors = pathFolders()
    .flatMap(filesIn)
    .map((file) => Number(file.match(/^python3\.(\d+)(\.[a-z]{3})?$/)?.[1]))
    .filter((minor) => minor >= 11);
  return [...new Set(minors)].sort((a, b) => b - a).map((minor) => `python3.${minor}`);
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function nothing(): string {
  return "";
}
