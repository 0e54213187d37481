import { type CancellationToken, type ProgressLocation, window } from "vscode";

/** Shows progress during the work. Gives its result, or nothing if the user cancelled. */
export async function withCancel<Result>(
  title: string,
  location: ProgressLocation,
  work: (token: CancellationToken) => Promise<Result>,
): Promise<Result | undefined> {
  return window.withProgress({ title, location, cancellable: true }, (_progress, token) =>
    work(token).catch((error) => {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }),
  );
}
