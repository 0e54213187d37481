import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { ExtensionContext, LogOutputChannel } from "vscode";
import { messageOf } from "../text";
import { onPath, type Program, run, WINDOWS } from "./programs";

const MARKER = "installed.json";
const PREFIX = "environment-";
const DAY_MS = 24 * 60 * 60 * 1000;

interface Marker {
  version: 1;
  folder: string;
  wheelDigest: string;
}

/**
 * The extension's own virtual environment, which holds the wheel that the extension carries.
 *
 * Each install fills a new folder and then replaces a marker that names it. So a cancelled install leaves the
 * last good one in force, and two windows can install at once.
 */
export class Environment {
  private readonly storage: string;
  private readonly dist: string;

  constructor(
    context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    this.storage = context.globalStorageUri.fsPath;
    this.dist = context.asAbsolutePath("dist");
  }

  async server(): Promise<Program | undefined> {
    const marker = await this.marker();
    if (!marker) return undefined;
    const command = pythonIn(join(this.storage, marker.folder));
    // -I keeps a `specloom` folder in the workspace from being imported in place of the server.
    return existsSync(command) ? { command, args: ["-I", "-m", "specloom"] } : undefined;
  }

  /** Whether it holds the server of another version of the extension. */
  async isOutdated(): Promise<boolean> {
    const marker = await this.marker();
    return marker !== undefined && marker.wheelDigest !== (await digest(await this.wheel()));
  }

  /** uv is quicker, and needs no venv module. If it fails, pip may still work: only pip reads pip's configuration. */
  async install(python: string, signal: AbortSignal): Promise<void> {
    await mkdir(this.storage, { recursive: true });
    await this.prune();
    const [uv] = onPath("uv");
    if (uv) {
      try {
        return await this.installBy((folder, wheel) => uvSteps(uv, python, folder, wheel), signal);
      } catch (error) {
        if (signal.aborted) throw error;
        this.log.warn(messageOf(error));
      }
    }
    await this.installBy((folder, wheel) => pipSteps(python, folder, wheel), signal);
  }

  /** specloom is not on PyPI, where its name could be anyone's: it is only ever installed by the wheel's path. */
  private async installBy(steps: (folder: string, wheel: string) => Program[], signal: AbortSignal): Promise<void> {
    const wheel = await this.wheel();
    const folder = await mkdtemp(join(this.storage, PREFIX));
    try {
      for (const { command, args } of steps(folder, wheel)) {
        this.log.info(`Running ${command} ${args.join(" ")}`);
        await run(command, args, signal);
      }
      const marker: Marker = { version: 1, folder: basename(folder), wheelDigest: await digest(wheel) };
      await writeFile(join(folder, MARKER), JSON.stringify(marker));
      await rename(join(folder, MARKER), join(this.storage, MARKER));
    } catch (error) {
      await this.remove(folder);
      throw error;
    }
  }

  private async wheel(): Promise<string> {
    const name = (await readdir(this.dist)).find((file) => file.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension carries no server. Build it with `npm run package`.");
    return join(this.dist, name);
  }

  private async marker(): Promise<Marker | undefined> {
    try {
      const marker = JSON.parse(await readFile(join(this.storage, MARKER), "utf8"));
      return marker.version === 1 && typeof marker.folder === "string" ? marker : undefined;
    } catch {
      return undefined;
    }
  }

  /** Removes old environments. The current one and recent ones stay, as another window may be using them. */
  private async prune(): Promise<void> {
    const current = (await this.marker())?.folder;
    for (const name of await readdir(this.storage)) {
      if (!name.startsWith(PREFIX) || name === current) continue;
      const folder = join(this.storage, name);
      const info = await stat(folder).catch(() => undefined);
      if (info && Date.now() - info.mtimeMs > DAY_MS) await this.remove(folder);
    }
  }

  private async remove(folder: string): Promise<void> {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((error) => this.log.warn(String(error)));
  }
}

function uvSteps(uv: string, python: string, folder: string, wheel: string): Program[] {
  return [
    { command: uv, args: ["venv", "--no-project", "--python", python, folder] },
    { command: uv, args: ["pip", "install", "--python", pythonIn(folder), wheel] },
  ];
}

function pipSteps(python: string, folder: string, wheel: string): Program[] {
  return [
    { command: python, args: ["-I", "-m", "venv", folder] },
    { command: pythonIn(folder), args: ["-I", "-m", "pip", "install", "--no-input", wheel] },
  ];
}

function pythonIn(folder: string): string {
  return WINDOWS ? join(folder, "Scripts", "python.exe") : join(folder, "bin", "python");
}

async function digest(file: string): Promise<string> {
  const bytes = await readFile(file);
  return createHash("sha256").update(bytes).digest("hex");
}
