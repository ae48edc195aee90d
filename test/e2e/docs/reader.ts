// Does what a page of the docs tells its reader to do, block by block.
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { isMap, parseDocument } from "yaml";
import { CLI } from "../../../scripts/setup/checkout.js";
import type { CodeBlock } from "../../support/markdown.js";
import { scratchFolder } from "../../support/scratch.js";

export interface ReaderOptions {
  /** Where the reader starts. */
  dir: string;
  /** Where `tfsmith` runs and its files are, if that is not the current folder. */
  project?: string;
  /** What runs when the page says `terraform`. */
  cli?: string;
  /** The loopback port that stands in for the page's 8080. */
  port?: number;
  env?: Record<string, string>;
}

export class Reader {
  /** The commands that exited with an error. Each has to be followed by its output. */
  readonly failed: string[] = [];
  private readonly shell = scratchFolder("shell");
  private readonly stops: (() => Promise<unknown>)[] = [];
  private output = "";
  private unshownFailure?: string;

  constructor(private readonly options: ReaderOptions) {
    symlinkSync(CLI, join(this.shell, "tfsmith"));
    writeFileSync(join(this.shell, "variables"), "");
    writeFileSync(join(this.shell, "folder"), options.dir);
  }

  /** Throws for a block that it has no way to run or check. */
  async follow(blocks: readonly CodeBlock[]): Promise<void> {
    for (const written of blocks) {
      const block = { ...written, text: written.text.replaceAll("8080", String(this.options.port ?? 8080)) };
      if (block.language === "text") this.see(block);
      else if (block.language === "sh") await this.type(block);
      else if (block.language === "diff") this.edit(block);
      else if (["yaml", "hcl", "go"].includes(block.language)) this.save(block);
      else throw new Error(`${block.where}: no test runs a block of the language "${block.language}"`);
    }
    this.requireSuccess();
  }

  async stop(): Promise<void> {
    await Promise.all(this.stops.map((stop) => stop()));
  }

  private async type({ text, where }: CodeBlock): Promise<void> {
    for (const command of text.trim().split("\n")) {
      this.requireSuccess();
      if (command.startsWith("tfsmith mock")) {
        await this.serve(command);
        continue;
      }
      const { all, failed } = await this.start(command);
      this.output = all;
      if (!failed) continue;
      this.failed.push(command);
      this.unshownFailure = `${where}: ${command} failed:\n${all}`;
    }
  }

  private requireSuccess(): void {
    if (this.unshownFailure) throw new Error(this.unshownFailure);
  }

  private async serve(command: string): Promise<void> {
    const server = this.start(`exec ${command}`);
    this.stops.push(() => {
      server.kill();
      return server;
    });
    const ended = await Promise.race([once(server.stdout, "data").then(() => undefined), server]);
    if (ended) throw new Error(`${command} ended:\n${ended.all}`);
  }

  /** Each command has a shell of its own, which takes up the variables and the folder that the last one left. */
  private start(command: string) {
    const { project, cli = "terraform", env } = this.options;
    const script = `
      source "$0/variables"
      trap 'export -p >"$0/variables"; printf %s "$PWD" >"$0/folder"' EXIT
      terraform() { command ${cli} "$@"; }
      ${project ? `tfsmith() (cd '${project}' && command tfsmith "$@")` : ""}
      ${command}`;
    const inherited = Object.entries(process.env).filter(([name]) => !/^(TF|TOFU|ACME)_|_proxy$/i.test(name));
    return execa("bash", ["-c", script, this.shell], {
      cwd: this.folder(),
      input: "yes\n",
      all: true,
      reject: false,
      extendEnv: false,
      env: {
        ...Object.fromEntries(inherited),
        PATH: this.shell + delimiter + process.env.PATH,
        // Halves the time of a link.
        GOFLAGS: `${process.env.GOFLAGS} -ldflags=-s`,
        TF_CLI_ARGS: "-no-color",
        // The page's endpoint wins over this one. It is here so that no slip in a page can reach the spec's server.
        ACME_ENDPOINT: "http://127.0.0.1:9",
        ...env,
      },
    });
  }

  /** The block is a part of the last command's output. "…" stands for any text, and lines may wrap elsewhere. */
  private see({ text, where }: CodeBlock): void {
    const flat = (lines: string) => lines.replace(/\s+/g, " ").trim();
    let rest = flat(this.output);
    for (const part of text.split("…").map(flat)) {
      expect(rest.includes(part), `${where}: "${part}" is not in the output:\n${this.output}\n`).toBe(true);
      rest = rest.slice(rest.indexOf(part) + part.length);
    }
    this.unshownFailure = undefined;
  }

  private save(block: CodeBlock): void {
    const file = this.fileOf(block);
    const isMerged = file.endsWith("tfsmith.yaml") && existsSync(file);
    writeFileSync(file, isMerged ? merged(readFileSync(file, "utf8"), block.text) : block.text);
  }

  private edit(block: CodeBlock): void {
    const file = this.fileOf(block);
    const without = (sign: RegExp) => block.text.replace(sign, "").replace(/^./gm, "");
    const [before, after] = [without(/^\+.*\n/gm), without(/^-.*\n/gm)];
    const text = readFileSync(file, "utf8");
    expect(text, block.where).toContain(before);
    writeFileSync(file, text.split(before).join(after));
  }

  /** The last file that the paragraph before the block names. */
  private fileOf({ lead, where }: CodeBlock): string {
    const name = [...lead.matchAll(/`([\w./-]+\.(?:yaml|tf|go))`/g)].at(-1)?.[1];
    if (!name) throw new Error(`${where}: the paragraph before the block does not say which file it goes in`);
    return resolve((!name.endsWith(".tf") && this.options.project) || this.folder(), name);
  }

  private folder(): string {
    return readFileSync(join(this.shell, "folder"), "utf8");
  }
}

/** Puts each setting inside the sections that are there already, in the place of any earlier value. */
function merged(text: string, addition: string): string {
  const document = parseDocument(text);
  const add = (path: string[], node) => {
    if (!isMap(node) || !isMap(document.getIn(path, true))) return document.setIn(path, node);
    for (const { key, value } of node.items) add([...path, String(key)], value);
  };
  add([], parseDocument(addition).contents);
  return String(document);
}
