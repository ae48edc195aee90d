// All recipes share one project, so that it is built twice: once with no fix, and once with all of them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CLIS, type FakeApi, scratchFolder } from "../../support/index.js";
import { type CodeBlock, codeBlocks } from "../../support/markdown.js";
import { SPEC, startAcme } from "./acme.js";
import { Reader } from "./reader.js";

const GENERATE = "tfsmith generate\n";
const REQUIRED_PROVIDER = 'terraform {\n  required_providers {\n    acme = { source = "local/acme" }\n  }\n}\n';

/** The commands that each recipe shows failing, before its fix. */
const FAILING = {
  "A resource is missing": ["terraform plan"],
  "A change replaces the object": [],
  "A diff never settles": [],
  "The ID has the wrong form": ["terraform import acme_team_member.ann ann"],
  "The object exists, but is not found": [
    "terraform import acme_project.web 7",
    "terraform import acme_project.web web",
  ],
  "The spec has the wrong security scheme": ["terraform apply", "TF_LOG_PROVIDER=debug terraform apply"],
  "The key comes from a login request": ["terraform apply"],
};

const blocks = codeBlocks("recipes.md");
const isFix = ({ language }: CodeBlock) => language === "yaml" || language === "go";
const recipes = [...new Set(blocks.map(({ heading }) => heading))].map((title) => {
  const own = blocks.filter(({ heading }) => heading === title);
  const fix = own.some(isFix) ? own.findIndex(isFix) : own.length;
  return { title, before: own.slice(0, fix), after: own.slice(fix).filter((block) => !isFix(block)) };
});

const folder = scratchFolder("recipes");
const project = join(folder, "terraform-provider-acme");
const maintainer = new Reader({ dir: folder });
const run = (text: string) => maintainer.follow([{ ...blocks[0], language: "sh", text }]);

const apis = {} as Record<string, FakeApi>;
const users = CLIS.flatMap((cli) => recipes.map((recipe) => ({ ...recipe, cli, reader: undefined as Reader })));

beforeAll(async () => {
  writeFileSync(join(folder, "openapi.json"), JSON.stringify(SPEC));
  await run(`tfsmith init openapi.json --yes\ncd ${project}`);
  for (const cli of CLIS) apis[cli] = await startAcme();
  for (const user of users) {
    const dir = scratchFolder("configuration");
    writeFileSync(join(dir, "versions.tf"), REQUIRED_PROVIDER);
    const env = { TF_CLI_CONFIG_FILE: join(project, "dev.tfrc"), ACME_ENDPOINT: apis[user.cli].url };
    user.reader = new Reader({ dir, project, cli: user.cli, env });
  }
});
afterAll(() => Promise.all(Object.values(apis).map((api) => api.close())));

describe("before the fix", () => {
  test.each(users)("$title, on $cli", async ({ title, before, reader }) => {
    await reader.follow(before);
    expect(reader.failed).toEqual(FAILING[title]);
  });
});

describe("after the fix", () => {
  beforeAll(async () => {
    await maintainer.follow(blocks.filter(isFix));
    await run(GENERATE);
  });

  test.each(users.filter(({ after }) => after.length > 0))("$title, on $cli", async ({ title, after, reader }) => {
    const [first, ...rest] = after;
    expect(first.text.startsWith(GENERATE)).toBe(true);
    await reader.follow([{ ...first, text: first.text.slice(GENERATE.length) }, ...rest]);
    expect(reader.failed).toEqual(FAILING[title]);
  });

  test.each(CLIS)("the API has what %s applied", (cli) => {
    const one = (name: string) => apis[cli].objects(name).one();
    expect(one("redirect")).toEqual({ source: "shop.example.com", target: "https://example.com/shop" });
    expect(one("server")).toEqual({ id: "server-1", name: "web", size: "large" });
    expect(one("article").slug).toBe("hello-world");
  });
});
