import { onPath, run, WINDOWS } from "./programs";

const NAMES = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11"];
const PROBE = "import sys; sys.version_info >= (3, 11) and sys.stdout.write('ok')";

/** The first Python 3.11 or newer on this machine, if there is one. Nothing is downloaded. */
export async function findPython(): Promise<string | undefined> {
  // Without arguments, the Windows launcher starts the newest Python that is installed.
  for (const python of (WINDOWS ? ["py", ...NAMES] : NAMES).flatMap(onPath)) {
    if ((await run(python, ["-I", "-c", PROBE]).catch(() => "")) === "ok") return python;
  }
  // The interpreters that uv manages are often not on PATH.
  const [uv] = onPath("uv");
  return uv && run(uv, ["python", "find", "--no-project", "--system", ">=3.11"]).catch(() => undefined);
}
