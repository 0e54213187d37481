// The commands that give a verdict.
import { ProgressLocation, type Uri, window } from "vscode";
import { withCancel } from "./progress";
import type { Gate, GateArguments, GateResult } from "./protocol";
import type { Reports } from "./reports";
import { announce, saveSpecs, saveSpecsFirst } from "./saving";
import type { Connection } from "./server/connection";
import { isStrict } from "./settings";
import { messageOf } from "./text";

const TITLES: Record<Gate, string> = {
  review: "Plan review",
  drift: "Drift check",
  arch: "Architecture check",
  audit: "Design audit",
};

export class Gates {
  private lastGroup = "";

  constructor(
    private readonly connection: Connection,
    private readonly reports: Reports,
  ) {}

  async run(gate: Gate, uri: Uri | undefined, options: GateArguments = {}): Promise<void> {
    const writes = options.save || options.override;
    if (writes && !(await saveSpecsFirst("verdict"))) return;
    const result = await this.execute(gate, { uri: uri?.toString(), strict: isStrict(), ...options });
    if (!result) return;
    // The server records a verdict in an open file by editing it.
    if (writes) await saveSpecs();
    await this.reports.show(TITLES[gate], result);
    if (result.verdict === null) return;
    const outcome = `${TITLES[gate]}: ${result.verdict}${options.override ? ", overridden" : ""}`;
    if (result.blocked && uri && (gate === "review" || gate === "drift")) {
      if (await announce(outcome, result, this.reports, "Override…")) await this.override(gate, uri);
    } else {
      void announce(outcome, result, this.reports);
    }
  }

  async override(gate: "review" | "drift", uri: Uri): Promise<void> {
    const reason = await window.showInputBox({
      title: `Override the ${TITLES[gate].toLowerCase()}`,
      prompt: "Why may this plan go ahead? The reason is recorded with the time and the findings that it covers.",
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() ? undefined : "An override needs a reason."),
    });
    if (reason) await this.run(gate, uri, { override: reason.trim() });
  }

  async audit(uri: Uri, options: GateArguments = {}): Promise<void> {
    const group = await window.showInputBox({
      title: TITLES.audit,
      prompt: "The number of the group of micro specs to audit",
      value: this.lastGroup,
      validateInput: (text) => (/^\s*\d+\s*$/.test(text) ? undefined : "A group is a number, such as 1."),
    });
    if (!group) return;
    this.lastGroup = group.trim();
    await this.run("audit", uri, { ...options, group: this.lastGroup });
  }

  /** A draft stops the check, as in the terminal, and the user may then ask for it anyway. */
  async arch(uri: Uri | undefined): Promise<void> {
    try {
      await this.run("arch", uri);
    } catch (error) {
      if (!/\bdraft\b/i.test(messageOf(error))) throw error;
      const anyway = await window.showWarningMessage(messageOf(error), "Check the Draft");
      if (anyway) await this.run("arch", uri, { allowDraft: true });
    }
  }

  private async execute(gate: Gate, argument: GateArguments): Promise<GateResult | undefined> {
    return withCancel(TITLES[gate], ProgressLocation.Window, (token) => this.connection.execute(gate, argument, token));
  }
}
