import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { cliConfig, requiredProvider } from "../setup/dev-overrides.js";
import { goBuild } from "../setup/go-build.js";
import { freshFolder, init, race, seconds, timed, times } from "./measure.js";

/** Puts a script in the provider's place, which adds a line with the CPU seconds of each of its processes to a file. */
function meter(folder, cpuLog) {
  const provider = join(folder, "terraform-provider-bench");
  renameSync(provider, join(folder, "metered"));
  const script = `#!/usr/bin/env bash\nLC_ALL=C TIMEFORMAT="%3U %3S"\n{ time "${folder}/metered" 2>&3; } 3>&2 2>>"${cpuLog}"\n`;
  writeFileSync(provider, script, { mode: 0o755 });
}

/** Builds a project, and gives a function that runs Terraform with it on a configuration. */
async function terraformWith(project, scratch, endpoint, cpuLog) {
  const cwd = freshFolder(scratch);
  await goBuild(project, "bench", cwd);
  if (cpuLog) meter(cwd, cpuLog);
  writeFileSync(join(cwd, "provider.tf"), requiredProvider("bench"));
  writeFileSync(join(cwd, "cli.tfrc"), cliConfig("bench", cwd));
  const env = { TF_CLI_CONFIG_FILE: join(cwd, "cli.tfrc"), CHECKPOINT_DISABLE: "1", BENCH_ENDPOINT: endpoint };
  return (args, configuration, more = {}) => {
    writeFileSync(join(cwd, "main.tf"), configuration);
    return timed("terraform", args, { cwd, env: { ...env, ...more } });
  };
}

/** An API whose items have an address each, and whose entries are read only through their list. */
async function startShelf(scratch, cpuLog) {
  const text = { type: "string" };
  const rule = { type: "object", properties: { name: text, port: { type: "integer" } }, required: ["name"] };
  const sent = {
    type: "object",
    properties: { name: text, peers: { type: "array", items: rule } },
    required: ["name"],
  };
  const shown = { ...sent, properties: { ...sent.properties, id: { ...text, readOnly: true } } };
  const content = (schema) => ({ description: "", content: { "application/json": { schema } } });
  const call = (gives, takes) => ({ requestBody: takes && content(takes), responses: { 200: content(gives) } });
  const item = { parameters: [{ name: "id", in: "path", required: true, schema: text }], delete: call({}) };
  const collection = { post: call(shown, sent), get: call({ type: "array", items: shown }) };
  const paths = {
    "/items": collection,
    "/items/{id}": { ...item, get: call(shown), put: call(shown, sent) },
    "/entries": collection,
    "/entries/{id}": item,
  };
  const spec = join(scratch, "shelf.json");
  writeFileSync(spec, JSON.stringify({ openapi: "3.0.3", info: { title: "Shelf", version: "1" }, paths }));

  const stored = { items: [], entries: [] };
  const seen = { items: 0, entries: 0, connections: 0 };
  const server = createServer(async (request, response) => {
    const [, kind, id] = request.url.split("/");
    seen[kind]++;
    if (request.method === "DELETE") delete stored[kind][id];
    const at = id ?? String(stored[kind].length);
    if (request.method === "POST") stored[kind][at] = { id: at };
    if (["POST", "PUT"].includes(request.method)) stored[kind][at] = { ...(await json(request)), id: at };
    if (request.method === "GET" && id && !stored[kind][id]) response.statusCode = 404;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(request.method === "GET" && !id ? stored[kind].filter(Boolean) : stored[kind][at]));
  }).on("connection", () => seen.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const terraform = await terraformWith(
    (await init(spec, scratch)).dir,
    scratch,
    `http://127.0.0.1:${server.address().port}`,
    cpuLog,
  );
  return { terraform, seen, close: () => server.close() };
}

/** An item with a long list, of which one element has the given port. */
const itemWithPeers = (size, port) =>
  `resource "bench_item" "a" {\n name = "a"\n peers = [for n in flatten([for a in range(${size / 250}) : range(a * 250, a * 250 + 250)]) : { name = "p\${n}", port = n == 7 ? ${port} : n }]\n}\n`;

export const ROWS = {
  async *rebuild({ spec, scratch, runs }) {
    const { dir } = await init(spec, scratch);
    const build = () =>
      timed("go", ["build", "-o", "provider", "."], { cwd: dir, env: { GOCACHE: join(scratch, "go-cache") } });
    await timed("go", ["mod", "download"], { cwd: dir });
    const cold = await build();
    const folder = join(dir, "internal", "provider");
    const file = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith("_gen.go") && name !== "provider_gen.go"),
    );
    const change = () => {
      writeFileSync(file, readFileSync(file, "utf8").replace(/Doc: +["`]/, "$&More. "));
      return build();
    };
    const [warm] = await race(runs, [change]);
    yield {
      holds: warm.time <= cold.time / 10,
      text: `${seconds(warm.time)} after one object changes, ${times(warm.time, cold.time)} the cold ${seconds(cold.time)} (goal: 0.1x)`,
    };
  },

  async *refresh({ scratch }) {
    const { terraform, seen, close } = await startShelf(scratch);
    const configuration = ["item", "entry"]
      .map((type) => `resource "bench_${type}" "a" {\n count = 1000\n name = count.index\n}\n`)
      .join("");
    await terraform(["apply", "-auto-approve"], configuration);
    Object.assign(seen, { items: 0, entries: 0, connections: 0 });
    const { time } = await terraform(["plan", "-detailed-exitcode"], configuration).finally(close);
    yield {
      holds: seen.items === 1000 && seen.entries === 1 && seen.connections <= 20,
      text: `${seen.items} requests for 1,000 objects and ${seen.entries} for 1,000 that share a list, on ${seen.connections} connections, in ${seconds(time)}`,
    };
  },

  async *list({ scratch }) {
    const { terraform, close } = await startShelf(scratch);
    const log = join(scratch, "provider.log");
    const spent = [];
    for (const size of [1250, 5000]) {
      await terraform(["apply", "-auto-approve"], itemWithPeers(size, 1));
      rmSync(log, { force: true });
      appendFileSync(log, "");
      await terraform(["plan"], itemWithPeers(size, 2), {
        TF_LOG_PATH: log,
        TF_LOG_PROVIDER: "trace",
        TF_LOG_SDK_FRAMEWORK: "off",
        TF_LOG_PROVIDER_BENCH: "off",
      });
      const durations = [...readFileSync(log, "utf8").matchAll(/tf_req_duration_ms=(\d+)/g)];
      spent.push(durations.reduce((sum, [, milliseconds]) => sum + Number(milliseconds) / 1000, 0));
    }
    close();
    yield {
      holds: spent[0] > 0 && spent[1] <= 5.5 * spent[0],
      text: `${seconds(spent[1])} in the provider for a list of 5,000, ${times(spent[1], spent[0])} that for a quarter of it (linear: 4x; goal: 5.5x)`,
    };
  },

  async *apply({ scratch }) {
    const cpuLog = join(scratch, "provider.cpu");
    const { terraform, close } = await startShelf(scratch, cpuLog);
    const cpuOfApply = async (configuration) => {
      writeFileSync(cpuLog, "");
      await terraform(["apply", "-auto-approve"], configuration);
      return (readFileSync(cpuLog, "utf8").match(/\S+/g) ?? []).reduce((sum, part) => sum + Number(part), 0);
    };
    const spent = { create: [], update: [] };
    try {
      for (const size of [500, 5000]) {
        await cpuOfApply("");
        spent.create.push(await cpuOfApply(itemWithPeers(size, 1)));
        spent.update.push(await cpuOfApply(itemWithPeers(size, 2)));
      }
    } finally {
      close();
    }
    for (const [step, [few, many]] of Object.entries(spent)) {
      yield {
        holds: few > 0 && many <= 15 * few,
        text: `${seconds(many)} of the provider's CPU to ${step} a list of 5,000 objects, ${times(many, few)} that for 500 (linear: 10x; goal: 15x)`,
      };
    }
  },
};
