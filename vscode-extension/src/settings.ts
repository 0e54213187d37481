import { workspace } from "vscode";

const section = () => workspace.getConfiguration("specloom");

/**
 * Reads a setting that a repository must not set. The `machine` scope is not enough: VS Code checks it for the dotted
 * name only, and lets a workspace's `"specloom.llm": {"command": …}` through.
 */
const fromUser = <Value>(name: string): Value | undefined => section().inspect<Value>(name)?.globalValue;

const LLM_SETTINGS = ["url", "model", "command", "maxTokens", "timeout", "context"];

/** These reach the server only when its process starts. */
export const RESTARTING_SETTINGS = ["specloom.path", "specloom.llm.apiKey"];

export const configuredPath = (): string => (fromUser<string>("path") ?? "").trim();

export const isStrict = (): boolean => section().get("strict", false);

/** Whether an address or a command is set, which the server prefers to the editor's models. */
export function hasOwnModel(): boolean {
  const { SPECLOOM_LLM_URL, SPECLOOM_LLM_COMMAND } = process.env;
  const values = [fromUser("llm.url"), fromUser("llm.command"), SPECLOOM_LLM_URL, SPECLOOM_LLM_COMMAND];
  return values.some((value) => String(value ?? "").trim());
}

export function serverSettings(): object {
  const settings = section();
  return {
    codeLens: settings.get("codeLens"),
    inlayHints: settings.get("inlayHints"),
    diagnostics: { scope: settings.get("diagnostics.scope") },
    since: settings.get("since"),
    plan: { root: fromUser("plan.root"), inventory: fromUser("plan.inventory") },
    llm: Object.fromEntries(LLM_SETTINGS.map((name) => [name, fromUser(`llm.${name}`)])),
  };
}

/** The key travels in the environment, because the log shows every protocol message at its Trace level. */
export function serverEnvironment(): NodeJS.ProcessEnv {
  const key = fromUser<string>("llm.apiKey");
  return key ? { ...process.env, SPECLOOM_LLM_API_KEY: key } : process.env;
}
