// The dialogue around installing the server that the extension carries.
import { env, type LogOutputChannel, type Memento, ProgressLocation, Uri, window } from "vscode";
import { messageOf } from "../text";
import { described, type Failure, tryEachPython } from "./attempts";
import type { Environment } from "./environment";
import type { Python } from "./python";

const DECLINED = "installDeclined";

/** Returns whether the user agreed. */
export async function offerInstall(state: Memento): Promise<boolean> {
  if (state.get(DECLINED)) return false;
  const choice = await window.showInformationMessage(
    "specloom needs its server. Install the copy that comes with this extension into an environment of its own? " +
      "The libraries that it uses are downloaded from your Python package index.",
    "Install",
    "Don't Ask Again",
  );
  if (choice === "Don't Ask Again") await state.update(DECLINED, true);
  return choice === "Install";
}

/** Returns whether the server was installed. If not, the user has cancelled or been told why. */
export function installServer(environment: Environment, log: LogOutputChannel): Promise<boolean> {
  return install("Installing the specloom server", environment, log);
}

/** The user agreed to the first install, so a new version of the extension updates its server without asking. */
export function updateServer(environment: Environment, log: LogOutputChannel): Promise<boolean> {
  return install("Updating the specloom server", environment, log);
}

async function install(title: string, environment: Environment, log: LogOutputChannel): Promise<boolean> {
  const options = { title, location: ProgressLocation.Notification, cancellable: true };
  return window.withProgress(options, async (_progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    const attempt = ({ path }: Python) =>
      environment.install(path, abort.signal).catch((error) => {
        log.error(messageOf(error));
        throw error;
      });
    const failures = await tryEachPython(attempt, abort.signal);
    if (failures && !abort.signal.aborted) void (failures.length ? explain(failures, log) : explainMissingPython());
    return !failures;
  });
}

async function explainMissingPython(): Promise<void> {
  const choice = await window.showErrorMessage(
    "specloom needs Python 3.11 or newer, and found none on PATH. Install Python, then restart VS Code.",
    "Get Python",
  );
  if (choice) await env.openExternal(Uri.parse("https://www.python.org/downloads/"));
}

async function explain(failures: Failure[], log: LogOutputChannel): Promise<void> {
  const message = `The specloom server could not be installed. ${described(failures)}`;
  if (await window.showErrorMessage(message, "Show Log")) log.show();
}
