// Applies a generated project's examples to its mock with the real CLI. Examples that agree on the blocks that they
// share go into one configuration, so that hundreds take a few runs.
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { cliConfig, requiredProvider } from "./dev-overrides.js";
import { goBuildMock } from "./go-build.js";

/** What a user gives a secret's variable. It is a strong password, and Base64 too. */
const SECRET = "Correct+Horse+Battery+42";
const read = (...path) => readFileSync(join(...path), "utf8");

function examplesIn(dir) {
  return ["resource", "data-source"].flatMap((kind) => {
    const folder = join(dir, "examples", `${kind}s`);
    return (existsSync(folder) ? readdirSync(folder) : []).map((type) => {
      const text = read(folder, type, `${kind}.tf`);
      const blocks = text.split(/^(?=\w+ ")/m).map((block) => {
        const [, mode, first, second] = /^(\w+) "(\w+)"(?: "(\w+)")?/.exec(block);
        return [[mode === "resource" ? [] : mode, first, second ?? []].flat().join("."), block.trim()];
      });
      return { kind, type, text, blocks: new Map(blocks), address: blocks.at(-1)[0] };
    });
  });
}

/** Takes from the queue the examples that fit in with its first. */
function takeBatch(queue) {
  const blocks = new Map();
  const batch = [];
  for (const example of [...queue]) {
    const agrees = [...example.blocks].every(([address, text]) => (blocks.get(address) ?? text) === text);
    const [first = example] = batch;
    if (!agrees || example.alone !== first.alone || example.needsLogin !== first.needsLogin) continue;
    for (const [address, text] of example.blocks) blocks.set(address, text);
    batch.push(...queue.splice(queue.indexOf(example), 1));
  }
  return { batch, blocks };
}

/** The made-up credentials that the generated tests use: those of the suite, or of the tests that need a login. */
function credentialsIn(dir, name, needsLogin) {
  const folder = join(dir, "internal/provider");
  const tests = readdirSync(folder).filter((file) => file.endsWith("_gen_test.go"));
  const own = needsLogin && tests.map((file) => read(folder, file)).find((text) => text.includes('"mock-user"'));
  const pairs = [...(own || read(folder, "provider_gen_test.go")).matchAll(/"(\w+)": "(mock-[\w-]+)"/g)];
  return Object.fromEntries(pairs.map(([, setting, value]) => [`${name}_${setting}`.toUpperCase(), value]));
}

/** The variables that hold the addresses of the provider's servers. */
function serversIn(dir, name) {
  const others = read(dir, "internal/provider/provider_gen.go").match(/(?<=\{Setting: ")\w+/g) ?? [];
  return ["endpoint", ...others].map((setting) => `${name}_${setting}`.toUpperCase());
}

/** The example's import ID. A value that the example does not spell out is the server's to assign, and is put in. */
function importIdOf({ dir, name }, { type, text }, state, providerBlock) {
  const file = join(dir, "examples/resources", type, "import.sh");
  if (!existsSync(file)) return undefined;
  const page = read(dir, "docs/resources", `${type.slice(name.length + 1)}.md`);
  const parts = /^terraform import \S+ '?(.*?)'?$/m.exec(read(file))[1].replaceAll("'\\''", "'").split("/");
  const forms = /The ID has the form (.*)/.exec(page)[1].match(/(?<=`)[^` ]+(?=`)/g);
  const byName = /^\w+=/.exec(parts.at(-1))?.[0];
  const keys = (forms.find((form) => form.split("/").at(-1).startsWith(byName)) ?? forms[0]).split("/");
  const given = parts.map((part, at) => {
    const key = keys[at]?.slice(1, -1);
    const value = state[key] ?? "";
    const literal = `${/^\d+$/.test(value) ? `${key} = ` : ""}"${value}"`;
    const isSpelledOut = `${text}${providerBlock}`.replace(/ +/g, " ").includes(literal);
    return value === "" || isSpelledOut ? part : String(value).replace(/[%/]/g, encodeURIComponent);
  });
  return given.join("/");
}

/** Runs one configuration against a new mock. It gives the addresses in the state, and the errors by address. */
async function runBatch(project, { batch, blocks }, cwd) {
  const { dir, name, binDir, mock, cli } = project;
  const write = (file, text) => writeFileSync(join(cwd, file), text);
  mkdirSync(cwd, { recursive: true });
  const providerBlock = read(dir, "examples/provider/provider.tf").replace(/^ +endpoint +=.*\n/m, "");
  write("provider.tf", providerBlock);
  write("provider_override.tf", requiredProvider(name));
  write("cli.tfrc", cliConfig(name, binDir));
  for (const [address, text] of blocks) write(`${address}.tf`, `${text}\n`);
  const variables = [...blocks.keys()].flatMap((address) => /^variable\.(.*)/.exec(address)?.[1] ?? []);
  const limits = Object.entries(batch[0].longest ?? {});
  const secretFor = (variable) => SECRET.slice(0, limits.find(([field]) => variable.endsWith(field))?.[1]);
  write("terraform.tfvars", variables.map((variable) => `${variable} = "${secretFor(variable)}"\n`).join(""));

  const server = execa(mock, [], { cwd: dir, stdin: "ignore", reject: false });
  try {
    const said = await Promise.race([once(server.stdout, "data"), server]);
    if (!Array.isArray(said)) throw new Error(`The mock did not start: ${said.stderr}`);
    const env = {
      ...credentialsIn(dir, name, batch[0].needsLogin),
      ...{
        PATH: process.env.PATH,
        TF_CLI_CONFIG_FILE: "cli.tfrc",
        TF_DISABLE_PLUGIN_TLS: "1",
        CHECKPOINT_DISABLE: "1",
      },
      ...Object.fromEntries(serversIn(dir, name).map((variable) => [variable, String(said[0]).trim()])),
    };
    const errorsOf = async (...args) => {
      const run = await execa(cli, [...args, "-json", "-input=false"], { cwd, env, extendEnv: false, reject: false });
      const messages = run.stdout.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
      const errors = messages.flatMap(({ diagnostic }) => (diagnostic?.severity === "error" ? diagnostic : []));
      if (run.failed && errors.length === 0) throw new Error(run.message);
      // An error of an import has no place, and names its resource or that one's type.
      const named = ({ summary, detail }) => new RegExp(`\\b${name}_\\w+`).exec(`${summary} ${detail}`)?.[0];
      const placeOf = (one) =>
        one.range?.filename.replace(/(\.import)?\.tf$/, "") ?? one.address ?? `${named(one)}.example`;
      return new Map(errors.map((one) => [placeOf(one), `${one.summary}: ${one.detail}`]));
    };
    const errors = await errorsOf("apply", "-auto-approve");
    const state = existsSync(join(cwd, "terraform.tfstate")) ? JSON.parse(read(cwd, "terraform.tfstate")) : {};
    const addressOf = (one) => `${one.mode === "data" ? "data." : ""}${one.type}.${one.name}`;
    const made = new Map((state.resources ?? []).map((one) => [addressOf(one), one.instances[0]?.attributes]));

    // Each object leaves the state, and is imported again as its example says.
    const imports = new Map();
    for (const example of batch.filter(({ kind, address }) => kind === "resource" && made.get(address))) {
      const { address } = example;
      const id = !errors.has(address) && importIdOf(project, example, made.get(address), providerBlock);
      if (!id) continue;
      imports.set(address, undefined);
      write(`${address}.import.tf`, `import {\n  to = ${address}\n  id = ${JSON.stringify(id)}\n}\n`);
    }
    const resources = state.resources?.filter((one) => !imports.has(addressOf(one)));
    if (resources) write("terraform.tfstate", JSON.stringify({ ...state, resources }));
    // An error keeps the plan from those below it, so these are planned again without it.
    for (let left = [...imports.keys()]; left.length > 0; ) {
      const failed = await errorsOf("plan", "-refresh=false", ...left.map((address) => `-target=${address}`));
      const blamed = left.filter((address) => failed.has(address));
      for (const address of blamed.length > 0 ? blamed : left) {
        imports.set(address, failed.get(address) ?? [...failed.values()][0]);
        rmSync(join(cwd, `${address}.import.tf`));
      }
      left = blamed.length > 0 ? left.filter((address) => !failed.has(address)) : [];
    }
    return { made, errors, imports };
  } finally {
    server.kill();
    await server;
  }
}

/** Gives `{ kind, type, error }` for each example of a resource, a data source or an import. `scratch` is a free folder. */
export async function applyExamples({ dir, name, binDir }, cli, scratch, choose = (types) => types) {
  const mock = join(scratch, process.platform === "win32" ? "mock.exe" : "mock");
  await goBuildMock(dir, mock);
  const examples = examplesIn(dir);
  const chosen = new Set(choose([...new Set(examples.map(({ type }) => type))]));
  const queue = examples.filter(({ type }) => chosen.has(type));
  const results = [];
  for (let round = 1; queue.length > 0; round++) {
    const taken = takeBatch(queue);
    const cwd = join(scratch, `run-${round}`);
    const { made, errors, imports } = await runBatch({ dir, name, binDir, mock, cli }, taken, cwd);
    const errorOf = ({ blocks }) => [...blocks.keys()].map((address) => errors.get(address)).find(Boolean);
    const isAnyBlamed = taken.batch.some(errorOf);
    for (const example of taken.batch) {
      const { kind, type, address, alone, needsLogin, text } = example;
      const error = errorOf(example);
      const isDone = made.has(address) && !error;
      // A user would give a secret of a length that its field takes.
      const [, field, most] = (text.includes("var.") && /(\w+) must be at most (\d+) characters/.exec(error)) || [];
      const longest = field && !example.longest?.[field] && { ...example.longest, [field]: Number(most) };
      if (/\b401\b/.test(error) && !needsLogin) queue.push({ ...example, needsLogin: true });
      else if (longest) queue.push({ ...example, alone: type, longest });
      // Two examples may make the same object or link, and an error in one block keeps a plan from all.
      else if (error && !alone) queue.push({ ...example, alone: type });
      else if (!isDone && !error && isAnyBlamed) queue.push(example);
      else {
        results.push({ kind, type, error: isDone ? undefined : (error ?? [...errors.values()][0] ?? "not applied") });
        if (imports.has(address)) results.push({ kind: "import", type, error: imports.get(address) });
      }
    }
  }
  return results;
}
