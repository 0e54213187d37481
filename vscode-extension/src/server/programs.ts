import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

export const WINDOWS = process.platform === "win32";

export interface Program {
  command: string;
  args: string[];
}

/** Every program of that name on PATH. Relative entries are skipped: they could name a file of the repository. */
export function onPath(name: string): string[] {
  const file = WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return [...new Set(folders)].map((folder) => join(folder, file)).filter(isExecutable);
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
  return new Promise((resolve, reject) => {
    const options = { cwd: homedir(), signal, windowsHide: true, maxBuffer: 16 * 1024 * 1024 };
    execFile(command, args, options, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`.trim()));
      else resolve(stdout.trim());
    });
  });
}
