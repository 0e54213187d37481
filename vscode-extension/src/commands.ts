import {
  commands,
  type Disposable,
  Location,
  type LogOutputChannel,
  Position,
  Range,
  Uri,
  window,
  workspace,
} from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { Gates } from "./gates";
import type { ModelChoice } from "./judge/choice";
import { Judge } from "./judge/judge";
import type { ModelLender } from "./judge/lender";
import { REPORT_SCHEME, Reports } from "./reports";
import type { Connection } from "./server/connection";
import { messageOf } from "./text";
import { TracePanel } from "./tracePanel";
import { BundleNode } from "./tree";

/** The client registers the server's own commands (`specloom.review` and so on), so ours have other names. */
export function registerCommands(
  connection: Connection,
  choice: ModelChoice,
  lender: ModelLender,
  log: LogOutputChannel,
): Disposable[] {
  const reports = new Reports();
  const gates = new Gates(connection, reports);
  const judge = new Judge(connection, reports, choice, lender);
  const trace = new TracePanel(connection, log);
  const handlers: Record<string, (target: unknown) => unknown> = {
    showTrace: (target) => trace.show(subject(target)),
    showWorkspaceTrace: () => trace.show(),
    runReview: (target) => gates.run("review", subject(target)),
    saveReview: (target) => gates.run("review", subject(target), { save: true }),
    overrideReview: (target) => gates.override("review", subject(target)),
    runDrift: (target) => gates.run("drift", subject(target)),
    saveDrift: (target) => gates.run("drift", subject(target), { save: true }),
    overrideDrift: (target) => gates.override("drift", subject(target)),
    runArch: () => gates.arch(currentFile()),
    runAudit: (target) => gates.audit(subject(target)),
    saveAudit: (target) => gates.audit(subject(target), { save: true }),
    judgeSpec: (target) => judge.run(subject(target)),
    judgeAfresh: (target) => judge.run(subject(target), { refresh: true }),
    judgeAndSave: (target) => judge.run(subject(target), { save: true }),
    chooseModel: () => judge.chooseModel(),
    installServer: () => connection.install(),
    restartServer: () => connection.restart(),
    showLog: () => log.show(),
  };
  return [
    trace,
    workspace.registerTextDocumentContentProvider(REPORT_SCHEME, reports),
    commands.registerCommand("specloom.showLocations", showLocations),
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`specloom.${name}`, async (target: unknown) => {
        try {
          await handler(target);
        } catch (error) {
          log.error(`${name}: ${messageOf(error)}`);
          void window.showErrorMessage(messageOf(error));
        }
      }),
    ),
  ];
}

/** What a command is about: the bundle that was clicked, or the file being edited. */
function subject(target: unknown): Uri {
  const uri = target instanceof BundleNode ? target.uri : target instanceof Uri ? target : currentFile();
  if (!uri) throw new Error("Open a file of the spec first.");
  return uri;
}

/** While a report or the trace has the focus, that is the file beside it. */
function currentFile(): Uri | undefined {
  const editors = [window.activeTextEditor, ...window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.scheme === "file")?.document.uri;
}

/** A code lens's command. Its arguments are protocol values, which VS Code's own command does not accept. */
function showLocations(uri: string, at: lsp.Position, locations: lsp.Location[]): Thenable<unknown> {
  const position = ({ line, character }: lsp.Position) => new Position(line, character);
  const places = locations.map(
    ({ uri, range }) => new Location(Uri.parse(uri), new Range(position(range.start), position(range.end))),
  );
  return commands.executeCommand("editor.action.showReferences", Uri.parse(uri), position(at), places);
}
