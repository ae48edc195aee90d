import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parse } from "yaml";
import { cliConfig, requiredProvider } from "../../scripts/setup/dev-overrides.js";
import { type Fields, type Json, parseJson } from "./json.js";
import { assertLoopback } from "./loopback.js";
import { describeOutcome, type Outcome, type Run, readOutcome } from "./outcome.js";
import type { Provider } from "./provider.js";
import { scratchFolder } from "./scratch.js";

export const CLIS = ["terraform", "tofu"] as const;
export type Cli = (typeof CLIS)[number];

export interface WorkspaceOptions {
  /** A loopback URL, given to the provider as `<NAME>_ENDPOINT`. */
  endpoint: string;
  /** Credentials, TF_LOG and the like. */
  env?: Record<string, string>;
}

export interface RunOptions {
  /** More arguments, such as -parallelism=1. */
  args?: string[];
  env?: Record<string, string>;
  /** True: the command must fail. "maybe": it may. Otherwise a failure throws, with the CLI's output. */
  fails?: boolean | "maybe";
}

export interface Plan extends Outcome {
  /** The attributes that force each replacement, as dotted paths. */
  replacePaths: Record<string, string[]>;
  /** A resource's `before`, `after` and `after_unknown`. The first call may cost a process. */
  change(address: string): Promise<Json>;
}

/** A folder in which one CLI runs one provider. Each command is one process, and nothing needs `init`. */
export class Workspace {
  readonly dir = scratchFolder("workspace");
  /** Changes hold for the commands that follow. */
  readonly env: Record<string, string>;
  private plans = 0;

  constructor(
    /** Its name, or the path of another version. */
    readonly cli: string,
    /** Assign another build to upgrade the provider. */
    public provider: Provider,
    private readonly options: WorkspaceOptions,
  ) {
    this.env = { ...options.env };
    this.write(requiredProvider(provider.name), "provider_override.tf");
  }

  /** A workspace with the same provider and settings, and no configuration or state. */
  fresh(): Workspace {
    return new Workspace(this.cli, this.provider, { ...this.options, env: this.env });
  }

  write(text: string, file = "main.tf"): this {
    writeFileSync(join(this.dir, file), text);
    return this;
  }

  read(file: string): string {
    return readFileSync(join(this.dir, file), "utf8");
  }

  /** Writes the configuration, if one is given, and applies it. `actions` tells what was planned. */
  apply(config?: string, options: RunOptions = {}): Promise<Outcome> {
    if (config !== undefined) this.write(config);
    return this.json(["apply", "-auto-approve"], options);
  }

  destroy(options: RunOptions = {}): Promise<Outcome> {
    return this.json(["destroy", "-auto-approve"], options);
  }

  /** Writes the configuration, if one is given, and plans it. */
  async plan(config?: string, options: RunOptions = {}): Promise<Plan> {
    if (config !== undefined) this.write(config);
    const file = `${++this.plans}.tfplan`;
    const outcome = await this.json(["plan", `-out=${file}`], options);
    let shown: Json;
    const change = async (address: string) => {
      shown ??= parseJson((await this.succeed(["show", "-json", file])).stdout);
      return shown.resource_changes?.find((resource: Json) => resource.address === address)?.change;
    };
    const replacePaths: Plan["replacePaths"] = {};
    for (const [address, action] of Object.entries(outcome.actions)) {
      if (action !== "replace" || outcome.exitCode !== 0) continue;
      replacePaths[address] = ((await change(address)).replace_paths ?? []).map((path: Json[]) => path.join("."));
    }
    return { ...outcome, replacePaths, change };
  }

  /** Throws, showing the plan, unless it changes nothing. */
  expectEmptyPlan(): Promise<Run> {
    return this.succeed(["plan", "-detailed-exitcode", "-no-color"]);
  }

  /** Runs the `import` command. The configuration must already declare the resource. */
  async import(address: string, id: string, { args = [], env, fails }: RunOptions = {}): Promise<Run> {
    const run = await this.run(["import", "-no-color", ...args, address, id], env);
    this.check("import", run, fails, run.output);
    return run;
  }

  /** Writes import blocks for the next plan or apply: an ID, or an identity, for each address. */
  importBlocks(targets: Record<string, string | Fields>): this {
    const blocks = Object.entries(targets).map(([address, target]) => {
      const literal = JSON.stringify(target).replace(/([$%])\{/g, "$1$1{");
      return `import {\n  to = ${address}\n  ${typeof target === "string" ? "id" : "identity"} = ${literal}\n}\n`;
    });
    return this.write(blocks.join("\n"), "imports.tf");
  }

  /** Imports with -generate-config-out. The configuration is returned, and stays in the workspace as generated.tf. */
  async generateConfig(targets: Record<string, string | Fields>): Promise<string> {
    rmSync(join(this.dir, "generated.tf"), { force: true });
    await this.importBlocks(targets).succeed(["plan", "-no-color", "-generate-config-out=generated.tf"]);
    return this.read("generated.tf");
  }

  /** The provider's part of `providers schema -json`. */
  async schema(): Promise<Json> {
    const { stdout } = await this.succeed(["providers", "schema", "-json"]);
    return Object.values(JSON.parse(stdout).provider_schemas)[0];
  }

  /** Every instance in the state file, by address, with its `attributes`, `status`, `identity` and `private`. */
  instances(): Record<string, Json> {
    const entries = (this.stateFile().resources ?? []).flatMap(({ module, mode, type, name, instances }: Json) =>
      instances.map((instance: Json) => {
        const index = instance.index_key === undefined ? "" : `[${JSON.stringify(instance.index_key)}]`;
        return [[module, mode === "data" && "data", type, name].filter(Boolean).join(".") + index, instance];
      }),
    );
    return Object.fromEntries(entries);
  }

  /** The attributes of a resource or data source in the state. A dynamic one is stored as `{value, type}`. */
  state(address: string): Fields {
    const instances = this.instances();
    if (!instances[address]) throw new Error(`${address} is not in the state: [${Object.keys(instances).join(", ")}]`);
    return instances[address].attributes;
  }

  output(name: string): Json {
    return this.stateFile().outputs?.[name]?.value;
  }

  /** Runs any command, and does not throw. */
  async run(args: string[], env?: Record<string, string>): Promise<Run> {
    const { exitCode, stdout, stderr, all, message } = await this.start(args, env);
    return { exitCode: exitCode ?? -1, stdout, stderr, output: exitCode === undefined ? String(message) : all };
  }

  /** Starts any command and returns its process, for a test that interrupts it. */
  start(args: string[], env: Record<string, string> = {}) {
    const prefix = `${this.provider.name.toUpperCase()}_`;
    const given = { [`${prefix}ENDPOINT`]: this.options.endpoint, ...this.env, ...env };
    // A test may leave the endpoint to a default, if it has given the provider one on loopback.
    assertLoopback(given[`${prefix}ENDPOINT`] ?? defaultEndpoint(this.provider));
    // The developer's own Terraform settings and credentials must not reach a test.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !name.startsWith(prefix) && !/^(TF|TOFU)_|_proxy$/i.test(name),
    );
    this.write(cliConfig(this.provider.name, this.provider.binDir), "cli.tfrc");
    return execa(this.cli, args, {
      cwd: this.dir,
      all: true,
      reject: false,
      stdin: "ignore",
      extendEnv: false,
      env: {
        ...Object.fromEntries(inherited),
        TF_CLI_CONFIG_FILE: join(this.dir, "cli.tfrc"),
        TF_IN_AUTOMATION: "1",
        TF_INPUT: "0",
        // Saves making a key pair at each of the several starts of the provider in one command.
        TF_DISABLE_PLUGIN_TLS: "1",
        // Saves a third of each short run.
        GOGC: "off",
        GOMEMLIMIT: "512MiB",
        CHECKPOINT_DISABLE: "1",
        // Or else a refresh token would be kept in the developer's cache folder.
        [`${prefix}REFRESH_TOKEN_CACHE`]: join(this.dir, "refresh-tokens.json"),
        ...given,
      },
    });
  }

  private async json(command: string[], { args = [], env, fails }: RunOptions): Promise<Outcome> {
    const outcome = readOutcome(await this.run([...command, "-json", ...args], env));
    this.check(command.join(" "), outcome, fails, describeOutcome(outcome));
    return outcome;
  }

  private async succeed(args: string[]): Promise<Run> {
    const run = await this.run(args);
    this.check(args.join(" "), run, false, run.output);
    return run;
  }

  private check(command: string, { exitCode }: Run, fails: RunOptions["fails"], output: string): void {
    if (fails === "maybe" || (exitCode !== 0) === Boolean(fails)) return;
    throw new Error(`${this.cli} ${command} ${fails ? "should have failed" : `exited ${exitCode}`}:\n${output}`);
  }

  private stateFile(): Json {
    const text = existsSync(join(this.dir, "terraform.tfstate")) ? this.read("terraform.tfstate") : "";
    return parseJson(text || "{}");
  }
}

function defaultEndpoint({ dir }: Provider): string {
  const { endpoint = "" } = parse(readFileSync(join(dir, "tfsmith.yaml"), "utf8")).provider;
  return endpoint.replace(":{port}/", ":1/");
}
