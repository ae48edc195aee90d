// How long people wait for a plan of one resource, and the memory that the provider takes for it.
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { HOST } from "../../dist/tools.js";
import { cliConfig, requiredProvider, sourceOf } from "../setup/dev-overrides.js";
import { goBuild } from "../setup/go-build.js";
import { findTool } from "../setup/tools.js";
import { freshFolder, init, race, timed, times } from "./measure.js";

const LABEL = 'name = "bug"\n color = "ff0000"';
const milliseconds = (seconds) => `${Math.round(seconds * 1000)} ms`;

async function generated(dir, scratch, endpoint, configuration) {
  const folder = freshFolder(scratch);
  await goBuild(dir, "bench", folder);
  const env = { BENCH_ENDPOINT: endpoint, BENCH_TOKEN: "token" };
  return { name: "bench", binary: join(folder, "terraform-provider-bench"), configuration, env };
}

async function handWritten(endpoint) {
  const block = `provider "github" {\n base_url = "${endpoint}/"\n token = "token"\n owner = "acme"\n}\n`;
  const configuration = `${block}resource "github_issue_label" "a" {\n repository = "shop"\n ${LABEL}\n}\n`;
  return { name: "github", binary: await findTool("github-provider"), configuration, env: {} };
}

/** The whole provider, one with a single resource, and for GitHub's spec the hand-written provider too. */
async function contenders(spec, scratch, endpoint) {
  const { dir } = await init(spec, scratch);
  const examples = join(dir, "examples", "resources");
  const exampleOf = (type) => readFileSync(join(examples, type, "resource.tf"), "utf8");
  const isGitHub =
    existsSync(join(examples, "bench_repo_label")) && readFileSync(spec, "utf8").includes("https://api.github.com");
  const type = isGitHub
    ? "bench_repo_label"
    : readdirSync(examples).find((one) => exampleOf(one).match(/^resource /gm).length === 1);
  const configuration = isGitHub
    ? `resource "${type}" "a" {\n owner = "acme"\n repo = "shop"\n ${LABEL}\n}\n`
    : exampleOf(type);
  const alone = await init(spec, scratch, "--only", type.replace("bench_", ""));
  const providers = [
    await generated(dir, scratch, endpoint, configuration),
    await generated(alone.dir, scratch, endpoint, configuration),
    ...(isGitHub ? [await handWritten(endpoint)] : []),
  ];
  return { type, providers };
}

/** The ways for a CLI to find the provider in a folder. It hashes an installed one for every command. */
const SETUPS = {
  dev_overrides: cliConfig,
  installed: (_name, _folder, mirror) =>
    `provider_installation {\n  filesystem_mirror {\n    path = ${JSON.stringify(mirror)}\n  }\n}\n`,
};

/** Gives a function that plans once. Its CPU time is that of the CLI and the provider together. */
async function planner({ name, binary, configuration, env }, { cli, setup, scratch, time }) {
  const cwd = freshFolder(scratch);
  const mirror = join(cwd, "mirror");
  const folder = join(mirror, sourceOf(name), "1.0.0", `${HOST.os}_${HOST.arch}`);
  mkdirSync(folder, { recursive: true });
  copyFileSync(binary, join(folder, `terraform-provider-${name}`));
  writeFileSync(join(cwd, "main.tf"), requiredProvider(name) + configuration);
  writeFileSync(join(cwd, "cli.tfrc"), SETUPS[setup](name, folder, mirror));
  const options = { cwd, env: { ...env, TF_CLI_CONFIG_FILE: join(cwd, "cli.tfrc"), CHECKPOINT_DISABLE: "1" } };
  if (setup === "installed") await timed(cli, ["init"], options);
  const log = join(cwd, "cpu");
  return async () => {
    const measured = await timed(time, ["-o", log, "-f", "%U %S", cli, "plan"], options);
    const [user, system] = numbersIn(log);
    return { ...measured, cpu: user + system };
  };
}

/** Gives a function that plans once, for the most megabytes that any of the provider's processes had resident. */
async function weigher(provider, where) {
  const folder = freshFolder(where.scratch);
  const [script, copy, log] = ["script", "provider", "memory"].map((name) => join(folder, name));
  // How much of a file is resident depends on how it came into the cache, so each is a fresh copy.
  copyFileSync(provider.binary, copy);
  writeFileSync(script, `#!/bin/sh\nexec "${where.time}" -a -o "${log}" -f %M "${copy}"\n`, { mode: 0o755 });
  const plan = await planner({ ...provider, binary: script }, { ...where, setup: "dev_overrides" });
  return async () => {
    writeFileSync(log, "");
    await plan();
    return { memory: Math.max(...numbersIn(log)) / 1024 };
  };
}

const numbersIn = (file) => (readFileSync(file, "utf8").match(/^[\d. ]+$/gm) ?? []).join(" ").split(" ").map(Number);

async function* compare(type, providers, where, runs) {
  const raceOf = async (count, contender) => race(count, await Promise.all(providers.map(contender)));
  for (const setup of Object.keys(SETUPS)) {
    const [whole, alone, byHand] = await raceOf(runs * 4, (provider) => planner(provider, { ...where, setup }));
    const beside = (other, what, goal) => ({
      holds: whole.time <= goal * other.time,
      text:
        `${where.cli}, ${setup}: ${milliseconds(whole.time)} for one ${type}, ${times(whole.time, other.time)} ` +
        `the ${milliseconds(other.time)} of ${what}, and ${times(whole.cpu, other.cpu)} its CPU (goal: ${goal}x)`,
    });
    if (byHand) yield beside(byHand, "the hand-written provider", 1);
    yield beside(alone, "a provider with that alone", 1.5);
  }
  const [whole, alone, byHand] = await raceOf(runs, (provider) => weigher(provider, where));
  const megabytes = ({ memory }) => `${memory.toFixed(0)} MB`;
  yield {
    holds: byHand && whole.memory <= byHand.memory,
    text:
      `${where.cli}: ${megabytes(whole)} at the provider's peak, and ${megabytes(alone)} with that resource alone` +
      (byHand ? ` (goal: the hand-written provider's ${megabytes(byHand)})` : ""),
  };
}

export const ROWS = {
  async *plan({ spec, scratch, runs }) {
    // The hand-written provider asks for its organization when it is configured.
    const server = createServer((_, response) => response.end('{"id": 1, "login": "acme"}'));
    await once(server.listen(0, "127.0.0.1"), "listening");
    try {
      const { type, providers } = await contenders(spec, scratch, `http://127.0.0.1:${server.address().port}`);
      const time = await findTool("time");
      for (const cli of ["tofu", "terraform"]) yield* compare(type, providers, { cli, scratch, time }, runs);
    } finally {
      server.close();
    }
  },
};
