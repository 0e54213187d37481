import {
  type CancellationToken,
  CancellationTokenSource,
  type LanguageModelChat,
  LanguageModelChatMessage,
  LanguageModelError,
} from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { ModelAnswer, ModelQuestion } from "../protocol";
import { messageOf } from "../text";

const JUSTIFICATION = "specloom sends the model the documents of the spec that you asked it to judge.";
const ANOTHER = `run "specloom: Choose the Judge's Model…"`;

/** Lets the server ask one of the editor's models, and only during a run that the user started. */
export class ModelLender {
  private loan: { model: LanguageModelChat; ended: CancellationToken } | undefined;

  /** One run at a time, since a question does not say which run it belongs to. */
  async lend<Result>(model: LanguageModelChat, token: CancellationToken, run: () => Promise<Result>): Promise<Result> {
    if (this.loan) throw new Error("A spec is being judged. Wait for that to end, or cancel it.");
    const end = new CancellationTokenSource();
    const link = token.onCancellationRequested(() => end.cancel());
    this.loan = { model, ended: end.token };
    try {
      return await run();
    } finally {
      this.loan = undefined;
      link.dispose();
      // A server that died cannot withdraw its question.
      end.cancel();
    }
  }

  async answer({ prompt }: ModelQuestion, withdrawn: CancellationToken): Promise<ModelAnswer> {
    if (!this.loan) throw failure(`Nothing was sent: the editor's models answer only during "Judge This Spec".`);
    const { model, ended } = this.loan;
    if (ended.isCancellationRequested || withdrawn.isCancellationRequested) throw cancellation();
    const stop = new CancellationTokenSource();
    const links = [ended, withdrawn].map((token) => token.onCancellationRequested(() => stop.cancel()));
    try {
      const text = await ask(model, prompt, stop.token);
      // A cancelled stream may simply end, with half a reply.
      if (!stop.token.isCancellationRequested) return { text };
    } catch (error) {
      if (!stop.token.isCancellationRequested) throw failure(explain(model, error));
    } finally {
      for (const link of links) link.dispose();
    }
    throw cancellation();
  }
}

const failure = (message: string) => new ResponseError(LSPErrorCodes.RequestFailed, message);

const cancellation = () => new ResponseError(LSPErrorCodes.RequestCancelled, "The model review was cancelled.");

async function ask(model: LanguageModelChat, prompt: string, token: CancellationToken): Promise<string> {
  const messages = [LanguageModelChatMessage.User(prompt)];
  const response = await model.sendRequest(messages, { justification: JUSTIFICATION }, token);
  let text = "";
  for await (const part of response.text) {
    // VS Code before 1.127 does not pass a cancellation on to the provider.
    if (token.isCancellationRequested) break;
    text += part;
  }
  return text;
}

function explain({ name }: LanguageModelChat, error: unknown): string {
  const reason = messageOf(error).replace(/[.\s]+$/, "");
  switch (error instanceof LanguageModelError ? error.code : undefined) {
    case "NoPermissions":
      return `specloom is not allowed to use ${name}. Judge again and allow it, or ${ANOTHER}.`;
    case "Blocked":
      return `${name} blocked the request: ${reason}. Its quota may be used up. Try later, or ${ANOTHER}.`;
    case "NotFound":
      return `${name} is no longer available. Sign in to its provider, or ${ANOTHER}.`;
    default:
      return `${name} did not answer: ${reason}. Try again, or ${ANOTHER}.`;
  }
}
