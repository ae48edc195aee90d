import { join } from "node:path";
import { execa } from "execa";

/** Throwaway providers share one module path, so that with -trimpath Go compiles the runtime once for all of them. */
export const SHARED_MODULE = "example.com/terraform-provider-test";

export function goVet(project) {
  return go(project, ["vet", "-trimpath", "./..."]);
}

export function goTestSchemas(project) {
  return go(project, ["test", "-trimpath", "-vet=off", "-run", "^TestDeclaredSchemas$", "./internal/provider"]);
}

export function goBuild(project, name, binDir) {
  const binary = join(binDir, `terraform-provider-${name}${process.platform === "win32" ? ".exe" : ""}`);
  return go(project, ["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "."]);
}

export function goBuildMock(project, binary) {
  return go(project, [
    "build",
    "-trimpath",
    "-buildvcs=false",
    "-ldflags=-s -w",
    "-o",
    binary,
    "./internal/mock/serve",
  ]);
}

function go(cwd, args) {
  return execa("go", args, { cwd, stdin: "ignore", env: { CGO_ENABLED: "0", GOWORK: "off" } });
}
