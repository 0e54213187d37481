import { type TextDocument, Uri, window, workspace } from "vscode";
import type { GateResult } from "./protocol";
import type { Reports } from "./reports";
import { messageOf } from "./text";

function unsavedSpecs(): TextDocument[] {
  return workspace.textDocuments.filter(
    ({ isDirty, languageId, uri }) =>
      isDirty && uri.scheme === "file" && (languageId === "markdown" || uri.path.endsWith(".state.json")),
  );
}

export async function saveSpecs(): Promise<boolean> {
  return (await Promise.all(unsavedSpecs().map((document) => document.save()))).every(Boolean);
}

/** Tells the outcome and where it was saved, and offers to open that file. Returns the other choice, if it is made. */
export async function announce(
  outcome: string,
  { blocked, saved = [] }: GateResult,
  reports: Reports,
  ...choices: string[]
): Promise<string | undefined> {
  const names = saved.map(({ uri }) => workspace.asRelativePath(Uri.parse(uri))).join(" and ");
  const message = messageOf(names ? `${outcome}, saved in ${names}` : outcome);
  const show = blocked ? window.showWarningMessage : window.showInformationMessage;
  const choice = await show(message, ...(names ? ["Open"] : []), ...choices);
  if (choice !== "Open" || !saved[0]) return choice;
  await reports.open(saved[0].uri);
  return undefined;
}

/** A record is about the files on disk, and may rewrite one, so unsaved edits must be saved first. */
export async function saveSpecsFirst(record: "verdict" | "review"): Promise<boolean> {
  const detail = unsavedSpecs()
    .map((document) => workspace.asRelativePath(document.uri))
    .join("\n");
  if (!detail) return true;
  const question = `The ${record} is recorded for the files on disk. Save these first?`;
  return (
    Boolean(await window.showWarningMessage(question, { modal: true, detail }, "Save and Continue")) && saveSpecs()
  );
}
