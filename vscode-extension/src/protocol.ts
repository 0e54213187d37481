// What the server adds to the Language Server Protocol. docs/protocol.md describes it.

export const STATUS_NOTIFICATION = "specloom/status";
export const ASK_MODEL_REQUEST = "specloom/askModel";

export interface Status {
  bundles: number;
  findings: number;
  indexing: boolean;
}

export interface Item {
  id: string | null;
  kind: string;
  title: string;
  uri: string;
  line: number;
  state: string | null;
  summary: string;
  gap: boolean;
}

export interface Bundle {
  name: string;
  path: string;
  uri: string;
  dialect: string;
  coverage: number | null;
  // An older server sends none of these.
  label?: string;
  coverage_text?: string;
  stage?: string | null;
  review?: string | null;
  findings: number;
  items: Item[];
}

export interface GateArguments {
  uri?: string;
  group?: string;
  strict?: boolean;
  save?: boolean;
  override?: string;
  allowDraft?: boolean;
}

/** A line that a report names. In the report's HTML, `data-place` is its index. */
export interface Place {
  uri: string;
  line: number;
}

export interface GateResult {
  verdict: string | null;
  blocked: boolean;
  report: string;
  // An older server sends none of these.
  html?: string;
  places?: Place[];
  saved?: { uri: string }[];
}

export type Gate = "review" | "drift" | "arch" | "audit";

export interface JudgeArguments {
  uri: string;
  editorModel?: { name: string; maxInputTokens: number };
  refresh?: boolean;
  save?: boolean;
}

export interface ModelQuestion {
  prompt: string;
}

export interface ModelAnswer {
  text: string;
}

/** Each `specloom.NAME` command's argument and result. */
export type Commands = Record<Gate, [GateArguments, GateResult]> & {
  judge: [JudgeArguments, GateResult];
  tree: [object, { bundles: Bundle[] }];
  trace: [{ uri?: string; format: "html"; onDisk?: boolean }, { content: string }];
};
