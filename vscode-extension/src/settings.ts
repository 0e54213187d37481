import { workspace } from "vscode";

const section = () => workspace.getConfiguration("specloom");

/** These reach the server only when its process starts. */
export const RESTARTING_SETTINGS = ["specloom.path", "specloom.llm.apiKey"];

export const configuredPath = (): string => section().get("path", "").trim();

export const isStrict = (): boolean => section().get("strict", false);

export function serverSettings(): object {
  const settings = section();
  return {
    codeLens: settings.get("codeLens"),
    inlayHints: settings.get("inlayHints"),
    since: settings.get("since"),
    plan: { root: settings.get("plan.root"), inventory: settings.get("plan.inventory") },
    llm: { url: settings.get("llm.url"), model: settings.get("llm.model") },
  };
}

/** The key travels in the environment, because the log shows every protocol message at its Trace level. */
export function serverEnvironment(): NodeJS.ProcessEnv {
  const key = section().get("llm.apiKey", "");
  return key ? { ...process.env, SPECLOOM_LLM_API_KEY: key } : process.env;
}
