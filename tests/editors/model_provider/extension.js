// Offers the language models that the test lists in models.json, and notes in requests.jsonl what they are asked.
const { appendFileSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const vscode = require("vscode");

/** @typedef {{name: string, reply?: string, blocked?: string, needsConsent?: boolean}} Model */

const folder = process.env.TEST_MODELS_FOLDER;

/** @returns {Model[]} */
const models = () => JSON.parse(readFileSync(join(folder, "models.json"), "utf8"));

/** @param {{model: string, prompt: string}} request */
const note = (request) => appendFileSync(join(folder, "requests.jsonl"), `${JSON.stringify(request)}\n`);

/** @type {vscode.LanguageModelChatProvider} */
const provider = {
  provideLanguageModelChatInformation: () =>
    models().map(({ name, needsConsent }) => ({
      id: name,
      name,
      family: "test",
      version: "1",
      maxInputTokens: 100_000,
      maxOutputTokens: 8000,
      capabilities: {},
      requiresAuthorization: needsConsent,
    })),

  async provideLanguageModelChatResponse({ name }, messages, _options, progress, token) {
    const { reply, blocked } = models().find((model) => model.name === name);
    const parts = messages.flatMap(({ content }) => content);
    note({ model: name, prompt: parts.map(({ value }) => value).join("") });
    if (blocked) throw vscode.LanguageModelError.Blocked(blocked);
    if (reply === undefined) return new Promise((resolve) => token.onCancellationRequested(resolve));
    // In pieces, as a real model streams.
    for (const piece of reply.match(/.{1,40}/gs)) progress.report(new vscode.LanguageModelTextPart(piece));
  },

  provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
};

/** Makes the server ask for the editor's model when the user has started no run. */
async function judgeUnasked() {
  const uri = vscode.window.activeTextEditor.document.uri.toString();
  const editorModel = { name: models()[0].name, maxInputTokens: 100_000 };
  await vscode.commands.executeCommand("specloom.judge", { uri, editorModel, refresh: true });
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider("test", provider),
    vscode.commands.registerCommand("testModels.judgeUnasked", judgeUnasked),
  );
};
