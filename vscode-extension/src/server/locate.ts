import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import type { LogOutputChannel } from "vscode";
import { configuredPath } from "../settings";
import { messageOf } from "../text";
import type { Environment } from "./environment";
import { updateServer } from "./install";
import { onPath, type Program, run } from "./programs";

/** The setting names no working server. No other is tried, since the user asked for that one. */
export class BadPathSetting extends Error {}

/** Finds a server: the `specloom.path` setting, then PATH, then the extension's own environment. */
export async function locateServer(environment: Environment, log: LogOutputChannel): Promise<Program | undefined> {
  const setting = configuredPath();
  if (setting) return fromSetting(setting, log);
  for (const command of onPath("specloom")) {
    if (await works({ command, args: [] }, "PATH", log)) return { command, args: [] };
  }
  if (await environment.isOutdated()) await updateServer(environment, log);
  const own = await environment.server();
  if (own && (await works(own, "the extension's environment", log))) return own;
  log.info("Found no server on PATH or in the extension's environment.");
  return undefined;
}

async function fromSetting(setting: string, log: LogOutputChannel): Promise<Program> {
  const path = setting.replace(/^~(?=[/\\])/, () => homedir());
  const command = isAbsolute(path) ? path : onPath(path)[0];
  if (!command) {
    throw new BadPathSetting(`specloom.path is "${setting}", which is neither an absolute path nor a program on PATH.`);
  }
  if (await works({ command, args: [] }, "specloom.path", log)) return { command, args: [] };
  throw new BadPathSetting(`specloom.path is "${setting}", which does not run as specloom. Correct or clear it.`);
}

async function works({ command, args }: Program, source: string, log: LogOutputChannel): Promise<boolean> {
  try {
    const version = await run(command, [...args, "--version"]);
    if (!/^specloom \d/.test(version)) throw new Error(`--version printed "${version}"`);
    log.info(`Using ${version} from ${source}: ${command}`);
    return true;
  } catch (error) {
    log.warn(`Cannot use ${command} from ${source}: ${messageOf(error)}`);
    return false;
  }
}
