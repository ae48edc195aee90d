import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { findTool } from "../../scripts/setup/tools.js";
import { startGitea } from "../servers/gitea.js";
import { buildProvider, CLIS, type Provider, scratchFolder, Workspace } from "../support/index.js";

let provider: Provider;
const filesIn = (folder: string) =>
  readdirSync(join(provider.dir, folder), { recursive: true, encoding: "utf8" }).filter((path) =>
    statSync(join(provider.dir, folder, path)).isFile(),
  );
const run = async (tool: string, args: string[], env = {}) =>
  execa(tool === "git" || tool === "go" ? tool : await findTool(tool), args, {
    cwd: provider.dir,
    env: { CGO_ENABLED: "0", ...env },
    all: true,
    reject: false,
  });
const passes = async (...command: Parameters<typeof run>) => {
  const { exitCode, all } = await run(...command);
  expect(exitCode, all).toBe(0);
};

beforeAll(async () => {
  const gitea = await startGitea();
  await gitea.stop();
  provider = await buildProvider({ name: "gitea", spec: gitea.spec });
  await passes("git", ["init", "--quiet"]);
});

test("every example is formatted and valid", async () => {
  await passes("terraform", ["fmt", "-check", "-diff", "-recursive", "examples"]);
  // As modules, so that one process checks them all.
  const workspace = new Workspace("terraform", provider, { endpoint: "http://127.0.0.1:9" });
  const examples = filesIn("examples").filter((path) => /(resource|data-source|action)\.tf$/.test(path));
  expect(examples.length).toBeGreaterThan(200);
  for (const [at, path] of examples.entries()) {
    mkdirSync(join(workspace.dir, `m${at}`));
    cpSync(join(provider.dir, "examples", path), join(workspace.dir, `m${at}`, basename(path)));
    workspace.write(workspace.read("provider_override.tf"), `m${at}/provider.tf`);
  }
  const moduleOf = (path, at) => {
    const variables = readFileSync(join(provider.dir, "examples", path), "utf8").match(/(?<=^variable ")\w+/gm) ?? [];
    return `module "m${at}" {\n source = "./m${at}"\n${variables.map((name) => ` ${name} = "a-secret"\n`).join("")}}\n`;
  };
  workspace.write(examples.map(moduleOf).join(""));
  for (const command of ["get", "validate"]) {
    const { exitCode, output } = await workspace.run([command, "-no-color"]);
    expect(exitCode, output).toBe(0);
  }

  for (const path of filesIn("examples").filter((one) => /import-by.*\.tf$|provider\.tf$|\.tfquery\.hcl$/.test(one))) {
    const one = workspace.fresh();
    const beside = join(provider.dir, "examples", path, "..", "resource.tf");
    if (path.includes("import-by")) one.write(readFileSync(beside, "utf8"), "resource.tf");
    if (path.endsWith(".hcl")) one.write('provider "gitea" {}');
    one.write(readFileSync(join(provider.dir, "examples", path), "utf8"), basename(path));
    const { exitCode, output } = await one.run(["validate", "-no-color", ...(path.endsWith(".hcl") ? ["-query"] : [])]);
    expect(exitCode, `${path}\n${output}`).toBe(0);
  }
});

test("the docs meet the registry's rules, with a page for each part of the schema", async () => {
  const schema = await new Workspace("terraform", provider, { endpoint: "http://127.0.0.1:9" }).schema();
  const folders = {
    resources: "resource_schemas",
    "data-sources": "data_source_schemas",
    "ephemeral-resources": "ephemeral_resource_schemas",
    "list-resources": "list_resource_schemas",
    functions: "functions",
  };
  const expected = Object.entries(folders).flatMap(([folder, part]) =>
    Object.keys(schema[part] ?? {}).map((type) => join(folder, `${type.replace(/^gitea_/, "")}.md`)),
  );
  expect(
    filesIn("docs")
      .filter((path) => !path.startsWith("guides"))
      .sort(),
  ).toEqual(["index.md", ...expected].sort());
  for (const path of filesIn("docs")) {
    const text = readFileSync(join(provider.dir, "docs", path), "utf8");
    const keys = Object.keys(parse(/^---\n(.*?)\n---\n/s.exec(text)?.[1] ?? ""));
    expect(keys.sort(), path).toEqual(["description", "page_title", ...(path === "index.md" ? [] : ["subcategory"])]);
    expect(Buffer.byteLength(text)).toBeLessThan(500_000);
  }
});

test("actionlint is clean", () => passes("actionlint", []));

test("golangci-lint is clean", () => passes("golangci-lint", ["run"], { GOFLAGS: "-trimpath" }));

test("a GoReleaser snapshot installs from a filesystem mirror in both CLIs", async () => {
  const [os, arch] = (await run("go", ["env", "GOOS", "GOARCH"])).stdout.split("\n");
  const config = join(provider.dir, ".goreleaser.yml");
  await passes("git", ["remote", "add", "origin", "https://example.com/example/terraform-provider-gitea.git"]);
  writeFileSync(
    config,
    readFileSync(config, "utf8")
      .replace(/goos: .*/, `goos: [${os}]`)
      .replace(/goarch: .*/, `goarch: [${arch}]`)
      .concat("snapshot: { version_template: 1.2.3 }\n"),
  );
  await passes("goreleaser", ["release", "--snapshot", "--skip=sign"]);
  const archive = `terraform-provider-gitea_1.2.3_${os}_${arch}.zip`;
  const sums = readFileSync(join(provider.dir, "dist/terraform-provider-gitea_1.2.3_SHA256SUMS"), "utf8");
  expect(sums.match(/\S+$/gm)).toEqual([archive, "terraform-provider-gitea_1.2.3_manifest.json"].sort());

  for (const cli of CLIS) {
    const cwd = scratchFolder("mirror");
    cpSync(join(provider.dir, "dist", archive), join(cwd, "mirror/example.com/example/gitea", archive));
    writeFileSync(
      join(cwd, "cli.tfrc"),
      `provider_installation {\n  filesystem_mirror {\n    path = ${JSON.stringify(join(cwd, "mirror"))}\n  }\n}\n`,
    );
    writeFileSync(
      join(cwd, "main.tf"),
      'terraform {\n  required_providers {\n    gitea = { source = "example.com/example/gitea" }\n  }\n}\nresource "gitea_org" "a" { username = "a" }\n',
    );
    const env = {
      TF_CLI_CONFIG_FILE: join(cwd, "cli.tfrc"),
      CHECKPOINT_DISABLE: "1",
      GITEA_ENDPOINT: "http://127.0.0.1:9",
    };
    expect((await execa(cli, ["init", "-no-color"], { cwd, env })).stdout).toContain("v1.2.3");
    expect((await execa(cli, ["plan", "-no-color"], { cwd, env })).stdout).toContain("1 to add");
  }
});

test.each(["darwin/arm64", "windows/amd64"])("it cross-compiles for %s", (target) => {
  const [GOOS, GOARCH] = target.split("/");
  return passes("go", ["build", "-trimpath", "-buildvcs=false", "-o", join(scratchFolder("cross"), "provider"), "."], {
    GOOS,
    GOARCH,
  });
});
