// Stands in for a build of the current folder: links each file that the TypeScript compiler says it would write to its
// source. Reads {tool, tsconfigs} from stdin. `cruiser_agreement.py` runs it.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const { tool, tsconfigs } = JSON.parse(fs.readFileSync(0, "utf8"));
const typescript = createRequire(path.join(tool, "package.json"))("typescript");
const host = { ...typescript.sys, onUnRecoverableConfigFileDiagnostic() {} };

for (const tsconfig of tsconfigs) {
  const config = typescript.getParsedCommandLineOfConfigFile(path.resolve(tsconfig), {}, host);
  for (const source of config?.options.outDir ? config.fileNames : []) {
    for (const output of typescript.getOutputFileNames(config, source, false)) {
      if (path.resolve(output).startsWith(process.cwd() + path.sep) && !fs.existsSync(output)) {
        fs.mkdirSync(path.dirname(output), { recursive: true });
        fs.symlinkSync(source, output);
      }
    }
  }
}
