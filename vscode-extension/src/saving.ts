import { type TextDocument, window, workspace } from "vscode";

function unsavedSpecs(): TextDocument[] {
  return workspace.textDocuments.filter(
    ({ isDirty, languageId, uri }) =>
      isDirty && uri.scheme === "file" && (languageId === "markdown" || uri.path.endsWith(".state.json")),
  );
}

export async function saveSpecs(): Promise<boolean> {
  return (await Promise.all(unsavedSpecs().map((document) => document.save()))).every(Boolean);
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
