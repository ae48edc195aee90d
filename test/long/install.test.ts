// The commands that install tfsmith, taken from the docs and from a generated project, on each npm.
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "../../scripts/setup/checkout.js";
import { findTool } from "../../scripts/setup/tools.js";
import { VERSION } from "../../src/package.js";
import { cacheFolder, fillOnce } from "../../src/tools/cache.js";
import { programsOnPath } from "../../src/tools/path.js";
import { freshClone } from "../support/clone.js";
import { scratchFolder } from "../support/index.js";
import { type Listening, listen } from "../support/loopback.js";

const PLACEHOLDER = "/path/to/tfsmith";
const blocksIn = (file: string) =>
  [...readFileSync(file, "utf8").matchAll(/^```sh\n(.*?)^```/gms)].map(([, commands]) => commands);
const DOCUMENTED = [...new Set(["README.md", "docs/cli.md"].flatMap((page) => blocksIn(join(ROOT, page))))].filter(
  (commands) => commands.includes(PLACEHOLDER),
);

// What "npm run" has set would steer the npm under test.
const INHERITED = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|userconfig))/.test(name)),
);

async function shell(commands: string, cwd: string, env: Record<string, string>) {
  const options = { cwd, env: { ...INHERITED, ...env }, extendEnv: false, stdin: "ignore", all: true } as const;
  return execa("/bin/bash", ["-eo", "pipefail", "-c", commands], options);
}

function usersFolder(): string {
  const cwd = scratchFolder("user");
  cpSync(join(ROOT, "samples/uptime/openapi.yaml"), join(cwd, "openapi.yaml"));
  return cwd;
}

let cache: string;
let installed: string;
let project: string;
let server: Listening;

beforeAll(async () => {
  cache = scratchFolder("npm-cache");
  const clone = await freshClone();
  const tarball = join(clone, (await shell("npm pack --silent", clone, {})).stdout);
  server = await listen((_, response) => response.end(readFileSync(tarball)));
  const cwd = usersFolder();
  installed = join(cwd, "node_modules/.bin");
  await shell(`npm install --prefix . "${tarball}"`, cwd, {});
  await shell(`"${installed}/tfsmith" init openapi.yaml --out p --yes --no-build`, cwd, {});
  project = join(cwd, "p");
});
afterAll(() => server?.close());

test("the docs install from a clone, from a git URL and from a tarball", () => {
  expect(DOCUMENTED.join("")).toMatch(/^(?=.* \/path)(?=.* git\+file:)(?=.*\.tgz)/s);
});

describe.each(["10", "11", "12"])("npm %s", (major) => {
  let path: string;
  /** A user with nothing installed globally. */
  const user = () => {
    const prefix = scratchFolder("global");
    return { PATH: join(prefix, "bin") + delimiter + path, npm_config_prefix: prefix, npm_config_cache: cache };
  };

  beforeAll(async () => {
    const folder = join(cacheFolder(), "tools", `npm-${major}`);
    await fillOnce(folder, () => shell(`npm install --prefix "${folder}" npm@${major}`, cache, {}));
    const node = major === "12" ? await findTool("node") : process.execPath;
    path = [join(folder, "node_modules/.bin"), dirname(node), process.env.PATH].join(delimiter);
    expect((await shell("npm --version", cache, user())).stdout).toMatch(new RegExp(`^${major}\\.`));
  });

  test.each(DOCUMENTED)("as documented: %s", async (commands) => {
    const [cwd, env] = [usersFolder(), user()];
    const { stdout } = await shell(commands.replaceAll(PLACEHOLDER, await freshClone()), cwd, env);
    if (!commands.includes("--global")) return expect(stdout).toContain("monitor_alert");
    await shell("tfsmith init openapi.yaml --out p --yes --no-build", cwd, env);
    expect(existsSync(join(cwd, "p/internal/runtime"))).toBe(true);
  });

  test.each(["a git URL", "a tarball's URL"])("the workflows' action installs from %s", async (kind) => {
    const clone = await freshClone();
    const { stdout: commit } = await execa("git", ["rev-parse", "HEAD"], { cwd: clone });
    const SOURCE = kind === "a git URL" ? `git+file://${clone}#${commit}` : `${server.origin}/tfsmith.tgz`;
    const step = parse(readFileSync(join(project, ".github/actions/tfsmith/action.yml"), "utf8")).runs.steps.at(-1);
    const RUNNER_TEMP = scratchFolder("runner");
    const GITHUB_PATH = join(RUNNER_TEMP, "path");
    await shell(step.run, project, { ...user(), ...step.env, SOURCE, RUNNER_TEMP, GITHUB_PATH });

    const { run } = parse(readFileSync(join(project, ".github/workflows/test.yml"), "utf8")).jobs.fresh.steps.at(-1);
    const PATH = readFileSync(GITHUB_PATH, "utf8").trim() + delimiter + path;
    expect((await shell(run, project, { PATH })).stdout).toBe("Up to date.");
  });

  test("a project's README, and the commands for other CI, run tfsmith from its source", async () => {
    const blocks = [join(project, "README.md"), join(ROOT, "docs/publishing.md")].flatMap(blocksIn);
    const lines = blocks.flatMap((commands) => commands.match(/^npx .*/gm) ?? []);
    expect(lines).toHaveLength(3);
    const cwd = scratchFolder("colleague");
    cpSync(project, cwd, { recursive: true });
    const env = { ...user(), TFSMITH_SOURCE: `${server.origin}/for-npm-${major}.tgz` };
    const { stdout } = await shell(
      [lines[0], `"${installed}/tfsmith" release`, ...lines.slice(1)].join("\n"),
      cwd,
      env,
    );
    expect(stdout).toMatch(/Built .*Up to date\.\n0\.1\.0$/s);
  });

  test("a global install from a git URL works, or says what to do", async () => {
    const commands = `npm install --global --allow-git=all git+file://${await freshClone()}\ntfsmith --version`;
    const { all } = await shell(commands, usersFolder(), user()).catch((error) => error);
    expect(all).toMatch(major !== "12" ? /Run "npm pack URL"/ : new RegExp(`\n${VERSION}$`));
  });
});

test("with no Go and no CLI, init --yes fetches both, and its steps lead to a plan", async () => {
  const [cwd, bin] = [usersFolder(), scratchFolder("bin")];
  for (const name of ["node", "micromamba", "tar", "gzip", "cp"]) {
    for (const program of programsOnPath(name).slice(0, 1)) symlinkSync(program, join(bin, name));
  }
  const env = {
    PATH: bin + delimiter + installed,
    TFSMITH_CACHE: scratchFolder("cache"),
    UPTIME_ENDPOINT: server.origin,
  };
  const { stdout, stderr } = await shell("tfsmith init openapi.yaml --yes", cwd, env);
  expect(stderr).toMatch(/Fetching go .*Fetching tofu /s);
  const dir = join(cwd, "terraform-provider-uptime");
  const plan = /own values:\n\n(.*?)\n\n/s.exec(stdout)?.[1] ?? "";
  writeFileSync(
    join(dir, "examples/provider/main.tf"),
    readFileSync(join(dir, "examples/resources/uptime_monitor/resource.tf")),
  );
  expect((await shell(plan, cwd, env)).stdout).toContain("1 to add");
  expect((await shell("tfsmith verify --only monitor", dir, env)).all).toMatch(/passed +monitor/);
}, 1_800_000);
