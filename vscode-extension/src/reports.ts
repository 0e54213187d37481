import {
  commands,
  EventEmitter,
  TabInputCustom,
  type TextDocumentContentProvider,
  Uri,
  ViewColumn,
  window,
} from "vscode";

export const REPORT_SCHEME = "specloom-report";

/** Shows each gate's latest Markdown report as a preview that is not a file. */
export class Reports implements TextDocumentContentProvider {
  private readonly reports = new Map<string, string>();
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: Uri): string {
    return this.reports.get(uri.path) ?? "Run the command again to see this report.";
  }

  async show(name: string, text: string): Promise<void> {
    const uri = Uri.from({ scheme: REPORT_SCHEME, path: `/${name}.md` });
    this.reports.set(uri.path, text);
    this.changed.fire(uri);
    await commands.executeCommand("vscode.openWith", uri, "vscode.markdown.preview.editor", reportColumn());
  }
}

/** Reports share one column, or each would open a new one beside the last. */
function reportColumn(): ViewColumn {
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  const report = tabs.find(({ input }) => input instanceof TabInputCustom && input.uri.scheme === REPORT_SCHEME);
  return report?.group.viewColumn ?? ViewColumn.Beside;
}
