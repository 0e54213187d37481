// Prints what dependency-cruiser finds for some files of the current folder, with none of that folder's own settings
// but a tsconfig. Reads {tool, tsconfig, files} from stdin. `cruiser_agreement.py` runs it.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

const { tool, tsconfig, files } = JSON.parse(fs.readFileSync(0, "utf8"));
const typescript = createRequire(path.join(tool, "package.json"))("typescript");
const { cruise } = await import(pathToFileURL(path.join(tool, "src/main/index.mjs")));

// dependency-cruiser stops at a parent that is not installed, so the compiler merges those that are there.
const host = { ...typescript.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
const own = (tsconfig && typescript.getParsedCommandLineOfConfigFile(path.resolve(tsconfig), {}, host)?.options) || {};
const absolute = (target) => path.resolve(own.baseUrl ?? own.pathsBasePath, target);
const paths = Object.entries(own.paths ?? {}).map(([name, targets]) => [name, targets.map(absolute)]);
const compilerOptions = { baseUrl: own.baseUrl ?? path.resolve("no-base-url"), paths: Object.fromEntries(paths) };
const fileName = path.resolve("merged-tsconfig.json");
fs.writeFileSync(fileName, JSON.stringify({ compilerOptions }));

const { output } = await cruise(
  files,
  {
    doNotFollow: { path: "node_modules" },
    skipAnalysisNotInRules: true,
    tsPreCompilationDeps: true,
    detectJSDocImports: true,
    exoticRequireStrings: ["require.resolve", "module.require"],
    moduleSystems: ["es6", "cjs", "tsd"],
    tsConfig: { fileName },
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "require", "node", "default", "types"],
      mainFields: ["main", "module", "types"],
      extensions: [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".json", ".vue", ".svelte"],
    },
  },
  {},
  { tsConfig: { options: compilerOptions } },
);
const imports = output.modules.flatMap(({ source, dependencies }) =>
  dependencies.map(({ module, resolved, couldNotResolve }) => [source, module, couldNotResolve ? null : resolved]),
);
console.log(JSON.stringify(imports));
