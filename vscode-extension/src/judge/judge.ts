import { type CancellationToken, commands, type LanguageModelChat, ProgressLocation, type Uri, window } from "vscode";
import { withCancel } from "../progress";
import type { GateResult, JudgeArguments } from "../protocol";
import type { Reports } from "../reports";
import { announce, saveSpecsFirst } from "../saving";
import type { Connection } from "../server/connection";
import { hasOwnModel } from "../settings";
import { messageOf } from "../text";
import type { ModelChoice } from "./choice";
import type { ModelLender } from "./lender";

const TITLE = "Model review";
const SERVER_HAS_NO_MODEL = /^No language model is set up/;

/** The commands that have a language model read a spec. */
export class Judge {
  constructor(
    private readonly connection: Connection,
    private readonly reports: Reports,
    private readonly choice: ModelChoice,
    private readonly lender: ModelLender,
  ) {}

  async run(uri: Uri, options: Pick<JudgeArguments, "refresh" | "save"> = {}): Promise<void> {
    if (options.save && !(await saveSpecsFirst("review"))) return;
    const models = hasOwnModel() ? [] : await this.choice.offered();
    const model = models.length ? await this.choice.current(models) : undefined;
    if (models.length && !model) return;
    // VS Code reports no change to a user's setting while the workspace has a value of its own for it.
    await this.connection.sendSettings();
    try {
      // With no model in sight the server is still asked: a script in `specloom.path` may give it one.
      const result = await this.execute({ uri: uri.toString(), ...options }, model);
      if (result) await this.reports.show(TITLE, result);
      else void window.showInformationMessage(`${TITLE}: cancelled`);
      if (result?.saved?.length) void announce(TITLE, result, this.reports);
    } catch (error) {
      if (!SERVER_HAS_NO_MODEL.test(messageOf(error))) throw error;
      await explainNoModel();
    }
  }

  async chooseModel(): Promise<void> {
    if (hasOwnModel()) {
      return offerSettings(
        "The judge uses the address or command that you set. To use one of VS Code's models, clear specloom.llm.url " +
          "and specloom.llm.command, and unset SPECLOOM_LLM_URL and SPECLOOM_LLM_COMMAND.",
      );
    }
    const models = await this.choice.offered();
    await (models.length ? this.choice.pick(models) : explainNoModel());
  }

  private async execute(argument: JudgeArguments, model?: LanguageModelChat): Promise<GateResult | undefined> {
    const editorModel = model && { name: model.name, maxInputTokens: model.maxInputTokens };
    const send = (token: CancellationToken) => this.connection.execute("judge", { ...argument, editorModel }, token);
    const title = model ? `${TITLE} by ${model.name}` : TITLE;
    return withCancel(title, ProgressLocation.Notification, (token) =>
      model ? this.lender.lend(model, token, () => send(token)) : send(token),
    );
  }
}

function explainNoModel(): Promise<void> {
  return offerSettings(
    "VS Code has no language model, so nothing was sent. Sign in to a model provider such as GitHub Copilot, or set " +
      'specloom.llm.url or specloom.llm.command. Or run "specloom judge --request" in a terminal, and give what it ' +
      "prints to any chat.",
  );
}

async function offerSettings(message: string): Promise<void> {
  if (await window.showWarningMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "specloom.llm");
  }
}
