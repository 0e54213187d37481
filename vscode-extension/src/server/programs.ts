import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

export const WINDOWS = process.platform === "win32";

export interface Program {
  command: string;
  args: string[];
}

/** Relative entries are skipped: they could name a folder of the repository. */
export function pathFolders(): string[] {
  return [...new Set((process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder)))];
}

/** Every program of that name on PATH. */
export function onPath(name: string, windowsEndings = [".exe"]): string[] {
  const files = WINDOWS && !name.endsWith(".exe") ? windowsEndings.map((ending) => name + ending) : [name];
  return pathFolders()
    .flatMap((folder) => files.map((file) => join(folder, file)))
    .filter(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    // The Microsoft Store's Python is a reparse point that cannot be stat'ed.
    return WINDOWS || statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Runs a program away from the workspace and returns its output. A failure's message holds all that it printed. */
export function run(command: string, args: string[], signal = AbortSignal.timeout(60_000)): Promise<string> {
  // Only a shell runs a batch file, so no argument for one may hold `"` or `%`.
  const shell = WINDOWS && /\.(bat|cmd)$/i.test(command);
  const quoted = (word: string) => (shell ? `"${word}"` : word);
  return new Promise((resolve, reject) => {
    const options = { cwd: homedir(), signal, shell, windowsHide: true, maxBuffer: 16 * 1024 * 1024 };
    execFile(quoted(command), args.map(quoted), options, (error, stdout) => {
      if (error) reject(new Error(`${stdout}\n${error.message}`.trim()));
      else resolve(stdout.trim());
    });
  });
}
