// The dialogue around installing the server that the extension carries.
import { env, type LogOutputChannel, type Memento, ProgressLocation, Uri, window } from "vscode";
import { messageOf } from "../text";
import type { Environment } from "./environment";
import { findPython } from "./python";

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
    const python = await findPython();
    if (!python) {
      void explainMissingPython();
      return false;
    }
    try {
      await environment.install(python, abort.signal);
      return true;
    } catch (error) {
      log.error(messageOf(error));
      if (!abort.signal.aborted) void explainFailure(messageOf(error), log);
      return false;
    }
  });
}

async function explainMissingPython(): Promise<void> {
  const choice = await window.showErrorMessage(
    "specloom needs Python 3.11 or newer, and found none on PATH. Install Python, then restart VS Code.",
    "Get Python",
  );
  if (choice) await env.openExternal(Uri.parse("https://www.python.org/downloads/"));
}

async function explainFailure(output: string, log: LogOutputChannel): Promise<void> {
  const advice = /ensurepip|No module named venv/.test(output)
    ? "This Python cannot create environments: install its venv package (python3-venv on Debian and Ubuntu)."
    : "It needs to reach your Python package index. The log has the installer's output.";
  if (await window.showErrorMessage(`The specloom server could not be installed. ${advice}`, "Show Log")) log.show();
}
