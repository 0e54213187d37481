import {
  commands,
  type Disposable,
  EventEmitter,
  type LogOutputChannel,
  Range,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
} from "vscode";
import type { Bundle, Item } from "./protocol";
import { Refresher } from "./refresher";
import type { Connection } from "./server/connection";
import { count, messageOf } from "./text";

const { Collapsed, Expanded } = TreeItemCollapsibleState;
const KIND_ORDER = ["story", "requirement", "outcome", "decision", "component", "task"];
const TASK_ICONS: Record<string, string> = {
  pending: "circle-large-outline",
  "in-progress": "play-circle",
  done: "pass-filled",
  skipped: "circle-slash",
};
const KIND_ICONS: Record<string, string> = { decision: "lightbulb", component: "package" };
const WARNING = new ThemeColor("list.warningForeground");

export class BundleNode extends TreeItem {
  readonly uri: Uri;

  constructor(
    private readonly bundle: Bundle,
    expanded: boolean,
  ) {
    super(bundle.label ?? bundle.name, expanded ? Expanded : Collapsed);
    this.uri = Uri.parse(bundle.uri);
    this.id = `${bundle.dialect} ${bundle.uri}`;
    this.contextValue = "bundle";
    // A narrow sidebar cuts off the end, so what needs doing comes first.
    const findings = bundle.findings ? count(bundle.findings, "finding") : "";
    const facts = [findings, bundle.review, bundle.stage, bundle.coverage_text];
    this.description = facts.filter(Boolean).join(" · ");
    this.tooltip = [`${bundle.path} (${bundle.dialect})`, ...facts].filter(Boolean).join("\n");
    this.iconPath = new ThemeIcon("book", bundle.findings ? WARNING : undefined);
  }

  children(): TreeItem[] {
    const groups = new Map<string, Item[]>(KIND_ORDER.map((kind) => [kind, []]));
    for (const item of this.bundle.items) {
      if (!groups.has(item.kind)) groups.set(item.kind, []);
      groups.get(item.kind)?.push(item);
    }
    return [...groups].filter(([, items]) => items.length).map(([kind, items]) => new KindNode(this, kind, items));
  }
}

class KindNode extends TreeItem {
  constructor(
    parent: BundleNode,
    kind: string,
    private readonly items: Item[],
  ) {
    super(heading(kind), kind === "requirement" ? Expanded : Collapsed);
    this.id = `${parent.id} ${kind}`;
    const gaps = items.filter((item) => item.gap).length;
    const done = items.filter((item) => item.state === "done").length;
    const size = kind === "task" ? `${done} of ${items.length} done` : String(items.length);
    this.description = gaps ? `${size} · ${count(gaps, "gap")}` : size;
  }

  children(): TreeItem[] {
    return this.items.map(itemNode);
  }
}

function heading(kind: string): string {
  if (kind === "adr") return "ADRs";
  const plural = kind.replaceAll("-", " ").replace(/y$/, "ie").concat("s");
  return plural.charAt(0).toUpperCase() + plural.slice(1);
}

function itemNode(item: Item): TreeItem {
  const id = isNamedByTitle(item) ? "" : item.id;
  const node = new TreeItem(id || item.title);
  node.description = id ? item.title : item.summary;
  // A plain string, so that nothing in a spec is read as Markdown.
  node.tooltip = [item.title, item.summary].filter(Boolean).join("\n");
  node.accessibilityInformation = { label: [id, item.title, item.state, item.summary].filter(Boolean).join(", ") };
  node.iconPath = iconOf(item);
  const selection = new Range(item.line - 1, 0, item.line - 1, 0);
  node.command = { title: "Open", command: "vscode.open", arguments: [Uri.parse(item.uri), { selection }] };
  return node;
}

/** An item with no written ID, such as an OpenSpec requirement, has its title for one, cut short if it is long. */
function isNamedByTitle({ id, title }: Item): boolean {
  return id === title || (!!id?.endsWith("…") && title.startsWith(id.slice(0, -1)));
}

function iconOf({ gap, kind, state, summary }: Item): ThemeIcon {
  if (gap) return new ThemeIcon("warning", WARNING);
  // With no gap and nothing that cites it, a requirement is merely not checked.
  if (kind === "requirement" && summary) return new ThemeIcon("check");
  return new ThemeIcon(TASK_ICONS[state ?? ""] ?? KIND_ICONS[kind] ?? "circle-small-filled");
}

/** The sidebar: bundles, then their items by kind. It asks the server only while it can be seen. */
export function createTree(connection: Connection, log: LogOutputChannel): Disposable[] {
  let bundles: Bundle[] = [];
  const changed = new EventEmitter<void>();
  const view = window.createTreeView<TreeItem>("specloom.specs", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (node) => node,
      getChildren: (node) => {
        if (node instanceof BundleNode || node instanceof KindNode) return node.children();
        return node ? [] : bundles.map((bundle) => new BundleNode(bundle, bundles.length === 1));
      },
    },
  });
  const refresher = new Refresher(
    async () => {
      if (!view.visible) return;
      const running = connection.state === "running";
      bundles = running ? (await connection.execute("tree", {})).bundles : [];
      const empty = running && !bundles.length && connection.status?.indexing === false;
      void commands.executeCommand("setContext", "specloom.noSpecs", empty);
      changed.fire();
    },
    (error) => log.error(`Reading the tree: ${messageOf(error)}`),
  );
  const refresh = () => refresher.request();
  return [view, changed, refresher, connection.onDidChange(refresh), view.onDidChangeVisibility(refresh)];
}
