import { isAbsolute } from "node:path";
import { type LogOutputChannel, Range, Uri, ViewColumn, type WebviewPanel, window, workspace } from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { Refresher } from "./refresher";
import type { Connection } from "./server/connection";
import { messageOf } from "./text";

/** The trace page in a webview. It follows edits, and a click in it opens the source. */
export class TracePanel {
  private panel: WebviewPanel | undefined;
  private scope: Uri | undefined;
  private readonly refresher: Refresher;

  constructor(
    private readonly connection: Connection,
    log: LogOutputChannel,
  ) {
    const onError = (error: unknown) => log.warn(`Refreshing the trace: ${messageOf(error)}`);
    this.refresher = new Refresher(() => this.refresh(), onError);
    connection.onDidChange(() => this.refresher.request());
  }

  /** Shows the bundle that `scope` belongs to, or the whole workspace. */
  async show(scope?: Uri): Promise<void> {
    const html = await this.render(scope);
    this.scope = scope;
    this.panel ??= this.createPanel();
    this.panel.webview.html = html;
    this.panel.reveal();
  }

  dispose(): void {
    this.refresher.dispose();
    this.panel?.dispose();
  }

  private async render(scope: Uri | undefined): Promise<string> {
    const argument = { uri: scope?.toString(), format: "html", onDisk: true } as const;
    return (await this.connection.execute("trace", argument)).content;
  }

  private async refresh(): Promise<void> {
    if (!this.panel?.visible || this.connection.state !== "running") return;
    const scope = this.scope;
    const html = await this.render(scope).catch((error) => {
      if (scope && error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed) return gone(scope);
      throw error;
    });
    // VS Code reloads the page only if the text differs.
    if (this.panel && scope === this.scope) this.panel.webview.html = html;
  }

  private createPanel(): WebviewPanel {
    // The page is self-contained and brings its own content security policy, so it may load no file.
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const panel = window.createWebviewPanel("specloom.trace", "Spec Trace", ViewColumn.Beside, options);
    panel.webview.onDidReceiveMessage((message) => openSource(message, panel));
    panel.onDidChangeViewState(() => this.refresher.request());
    // The server reads an open file from the editor, so it has no news when that file leaves the disk or returns.
    const watcher = workspace.createFileSystemWatcher("**", false, true, false);
    const onMove = (place: Uri) => holdsOpenFile(place) && this.refresher.request();
    watcher.onDidCreate(onMove);
    watcher.onDidDelete(onMove);
    panel.onDidDispose(() => {
      watcher.dispose();
      this.panel = undefined;
    });
    return panel;
  }
}

function holdsOpenFile(place: Uri): boolean {
  return workspace.textDocuments.some(({ uri }) => `${uri.path}/`.startsWith(`${place.path}/`));
}

/** Stands in for the page. It has no script, so the reader's place is still there when the page returns. */
function gone(scope: Uri): string {
  const path = workspace.asRelativePath(scope).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<!doctype html><html lang="en"><meta http-equiv="Content-Security-Policy" content="default-src 'none'">
    <p role="status">There is no longer a spec at <code>${path}</code>. Its trace comes back when it does.</p></html>`;
}

async function openSource({ path, line }: { path?: unknown; line?: unknown }, panel: WebviewPanel): Promise<void> {
  if (typeof path !== "string" || !isAbsolute(path)) return;
  const row = Math.max(0, (Number(line) || 1) - 1);
  const viewColumn = panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
  try {
    await window.showTextDocument(Uri.file(path), { viewColumn, selection: new Range(row, 0, row, 0) });
  } catch (error) {
    void window.showErrorMessage(messageOf(error));
  }
}
