import { type ExtensionContext, window, workspace } from "vscode";
import { registerCommands } from "./commands";
import { ModelChoice } from "./judge/choice";
import { ModelLender } from "./judge/lender";
import { Connection } from "./server/connection";
import { RESTARTING_SETTINGS } from "./settings";
import { createStatusBar } from "./statusBar";
import { createTree } from "./tree";

let running: Connection | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("specloom", { log: true });
  const lender = new ModelLender();
  const connection = new Connection(context, log, (question, token) => lender.answer(question, token));
  running = connection;
  context.subscriptions.push(
    log,
    ...registerCommands(connection, new ModelChoice(context.globalState), lender, log),
    ...createStatusBar(connection),
    ...createTree(connection, log),
    workspace.onDidGrantWorkspaceTrust(() => connection.restart()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (RESTARTING_SETTINGS.some((name) => change.affectsConfiguration(name))) await connection.restart();
      else if (change.affectsConfiguration("specloom")) await connection.sendSettings();
    }),
  );
  void connection.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
