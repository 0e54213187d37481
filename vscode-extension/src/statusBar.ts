import { type Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Connection } from "./server/connection";
import { count } from "./text";

interface Look {
  text: string;
  tooltip: string;
  command: string;
}

export function createStatusBar(connection: Connection): Disposable[] {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "specloom";
  const update = () => {
    const look = lookOf(connection);
    if (!look) return item.hide();
    Object.assign(item, look);
    item.backgroundColor = connection.state === "failed" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  };
  return [item, connection.onDidChange(update)];
}

/** Nothing is shown in a workspace that has no specs. */
function lookOf({ state, status, installing }: Connection): Look | undefined {
  const look = (text: string, tooltip: string, command = "specloom.showLog") => ({ text, tooltip, command });
  if (installing) return look("$(sync~spin) specloom", "The specloom server is being installed. Show the log");
  switch (state) {
    case "untrusted":
      return look("$(shield) specloom", "specloom starts once you trust this folder", "workbench.trust.manage");
    case "missing":
      return look("$(cloud-download) specloom", "Install the specloom server", "specloom.installServer");
    case "failed":
      return look("$(error) specloom", "The specloom server is not running. Show the log");
    case "starting":
      return look("$(sync~spin) specloom", "The specloom server is starting");
  }
  if (!status || status.indexing) return look("$(sync~spin) specloom", "specloom is indexing the workspace");
  if (status.bundles === 0) return undefined;
  const findings = count(status.findings, "finding");
  const text = status.findings ? `$(warning) specloom: ${findings}` : "$(check) specloom";
  return look(text, `${findings} in ${count(status.bundles, "bundle")}. Show the specs`, "specloom.specs.focus");
}
