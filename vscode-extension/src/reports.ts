import { randomUUID } from "node:crypto";
import {
  commands,
  EventEmitter,
  Range,
  TabInputCustom,
  TabInputText,
  type TextDocumentContentProvider,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
} from "vscode";
import type { GateResult, Place } from "./protocol";
import { messageOf } from "./text";

export const REPORT_SCHEME = "specloom-report";

/** Shows each gate's latest report. A click on a place that it names opens that line. */
export class Reports implements TextDocumentContentProvider {
  private readonly pages = new Map<string, { panel: WebviewPanel; places: Place[] }>();
  private readonly reports = new Map<string, string>();
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: Uri): string {
    return this.reports.get(uri.path) ?? "Run the command again to see this report.";
  }

  async show(name: string, result: GateResult | string): Promise<void> {
    if (typeof result === "string") return this.preview(name, result);
    if (result.html === undefined) return this.preview(name, result.report);
    const panel = this.pages.get(name)?.panel ?? this.createPanel(name);
    this.pages.set(name, { panel, places: result.places ?? [] });
    panel.webview.html = page(result.html);
    panel.reveal();
  }

  /** Opens a file beside the reports, where it is already shown if it is. */
  async open(uri: string, line?: number): Promise<void> {
    const file = Uri.parse(uri);
    const groups = window.tabGroups.all.filter((group) => group.viewColumn !== this.column());
    const showing = groups.find((group) =>
      group.tabs.some(({ input }) => input instanceof TabInputText && input.uri.toString() === file.toString()),
    );
    const viewColumn = (showing ?? groups[0])?.viewColumn ?? ViewColumn.Beside;
    const selection = line === undefined ? undefined : new Range(line - 1, 0, line - 1, 0);
    try {
      await window.showTextDocument(file, { viewColumn, selection });
    } catch (error) {
      void window.showErrorMessage(messageOf(error));
    }
  }

  private createPanel(name: string): WebviewPanel {
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const panel = window.createWebviewPanel("specloom.report", name, this.column() ?? ViewColumn.Beside, options);
    // The page names a place only by its number, so it can open nothing that the server did not list.
    panel.webview.onDidReceiveMessage(async (number: unknown) => {
      const place = this.pages.get(name)?.places[Number(number)];
      if (place) await this.open(place.uri, place.line);
    });
    panel.onDidDispose(() => this.pages.delete(name));
    return panel;
  }

  /** For an older server, which sends only Markdown. */
  private async preview(name: string, text: string): Promise<void> {
    const uri = Uri.from({ scheme: REPORT_SCHEME, path: `/${name}.md` });
    this.reports.set(uri.path, text);
    this.changed.fire(uri);
    const column = this.column() ?? ViewColumn.Beside;
    await commands.executeCommand("vscode.openWith", uri, "vscode.markdown.preview.editor", column);
  }

  /** Reports share one column, or each would open a new one beside the last. */
  private column(): ViewColumn | undefined {
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    const preview = tabs.find(({ input }) => input instanceof TabInputCustom && input.uri.scheme === REPORT_SCHEME);
    return [...this.pages.values()][0]?.panel.viewColumn ?? preview?.group.viewColumn;
  }
}

function page(body: string): string {
  const nonce = randomUUID();
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<style nonce="${nonce}">
  body { font-size: 14px; line-height: 1.55; padding: 4px 22px 22px; overflow-wrap: break-word; }
  a { text-decoration: underline; }
  a code { color: inherit; }
  ul, ol { padding-left: 22px; }
  table { border-collapse: collapse; }
  th, td { border-bottom: 1px solid var(--vscode-panel-border); padding: 4px 8px; text-align: left; }
  blockquote { border-left: 4px solid var(--vscode-textBlockQuote-border); margin: 0; padding: 1px 12px; }
</style>
</head>
<body>
${body}
<script nonce="${nonce}">
  const editor = acquireVsCodeApi();
  for (const link of document.querySelectorAll("a[data-place]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation(); // VS Code would scroll to the top.
      editor.postMessage(link.dataset.place);
    });
  }
</script>
</body>
</html>`;
}
