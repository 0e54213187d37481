import { type LanguageModelChat, lm, type Memento, window } from "vscode";

const REMEMBERED = "judge.model";

const keyOf = ({ vendor, id }: LanguageModelChat) => `${vendor}/${id}`;

/** Which of the editor's language models reads the specs. */
export class ModelChoice {
  constructor(private readonly memory: Memento) {}

  /** Providers come and go, so the list is never kept. */
  async offered(): Promise<LanguageModelChat[]> {
    // Some editors built on VS Code leave this API out.
    return (await lm?.selectChatModels?.()) ?? [];
  }

  /** When the remembered model is gone the user picks again, so that a spec never goes to another provider unasked. */
  async current(models: LanguageModelChat[]): Promise<LanguageModelChat | undefined> {
    const remembered = this.memory.get<string>(REMEMBERED);
    if (!remembered && models.length === 1) return models[0];
    return models.find((model) => keyOf(model) === remembered) ?? this.pick(models);
  }

  async pick(models: LanguageModelChat[]): Promise<LanguageModelChat | undefined> {
    const remembered = this.memory.get<string>(REMEMBERED);
    const items = models.map((model) => ({
      model,
      label: model.name,
      description: keyOf(model) === remembered ? `${model.vendor} · current` : model.vendor,
    }));
    const picked = await window.showQuickPick(items, {
      title: "Which model should judge your specs?",
      placeHolder: "It is sent the whole spec each time that you ask. The choice is remembered.",
      matchOnDescription: true,
      ignoreFocusOut: true,
    });
    if (picked) await this.memory.update(REMEMBERED, keyOf(picked.model));
    return picked?.model;
  }
}
