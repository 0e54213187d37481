// Tries an install with one Python after another, and tells from the installer's output why each failed.
import { messageOf } from "../text";
import { type Python, pythons } from "./python";

export interface Failure {
  python: Python;
  cause: string;
  /** No other Python would do better. */
  isFinal: boolean;
}

// In order, as pip also says that it found no distribution when it could not ask.
const CAUSES: [sign: RegExp, cause: (match: RegExpMatchArray) => string, isFinal?: boolean][] = [
  [/carries no server/, () => "This build of the extension carries no server.", true],
  [/No space left on device|ENOSPC|not enough space on the disk/, () => "The disk is full.", true],
  [
    /ensurepip|No module named '?venv/,
    () => "It cannot create environments: install its venv package (python3-venv on Debian and Ubuntu).",
  ],
  [/CERTIFICATE_VERIFY_FAILED/, () => "It does not trust the certificate of your Python package index."],
  [/ssl module in Python is not available/, () => "It was built without SSL, so it cannot download libraries."],
  [
    /Retry\(total=0|Max retries exceeded|Read timed out/,
    () => "Your Python package index could not be reached. Check the network and pip's proxy settings.",
    true,
  ],
  [/Failed building wheel for ([\w.-]+)/, ([, name]) => unbuilt(name)],
  // An earlier step of a build names no library. It is the last one that pip took up.
  [/^.*(?:Collecting |Processing (?:\S*[\\/])?)(\w+(?:-[a-z]\w*)*).*subprocess-exited/is, ([, name]) => unbuilt(name)],
  [
    /No matching distribution found for ([\w.-]+)/,
    ([, name]) => `Your Python package index has no release of ${name} that suits it.`,
  ],
];

function unbuilt(library: string | undefined): string {
  return `The library ${library} has no wheel for it, and could not be built. Install another Python beside it.`;
}

/** Returns why each Python failed, which is an empty list if there is none. Returns nothing once one has worked. */
export async function tryEachPython(
  install: (python: Python) => Promise<void>,
  signal: AbortSignal,
): Promise<Failure[] | undefined> {
  const failures: Failure[] = [];
  for await (const python of pythons()) {
    try {
      await install(python);
      return undefined;
    } catch (error) {
      const failure = { python, ...diagnosed(messageOf(error)) };
      failures.push(failure);
      if (failure.isFinal || signal.aborted) break;
    }
  }
  return failures;
}

function diagnosed(output: string): Omit<Failure, "python"> {
  for (const [sign, cause, isFinal = false] of CAUSES) {
    const match = output.match(sign);
    if (match) return { cause: cause(match), isFinal };
  }
  const lines = output.trim().split(/\r?\n/);
  const line = lines.filter((each) => /^\w*error\b/i.test(each)).pop() ?? lines.pop();
  return { cause: `It stopped with "${line?.trim().slice(0, 200)}".`, isFinal: false };
}

/** Names each cause once, after the Pythons that met it. */
export function described(failures: Failure[]): string {
  const causes = [...new Set(failures.map((each) => each.cause))];
  const sentences = causes.map((cause) => {
    const met = failures.filter((each) => each.cause === cause);
    const versions = [...new Set(met.map((each) => each.python.version))];
    return met[0]?.isFinal ? cause : `Python ${versions.join(", ")}: ${cause}`;
  });
  return sentences.join(" ");
}
