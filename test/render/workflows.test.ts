// The shell steps of the generated workflows, run as Actions runs them, on local repositories and stand-ins for the tools.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { releaseFiles } from "../../src/render/release-files.js";
import { collection, document, modelOf, object, string } from "../model/specs.js";

const thing = { create: object({ name: string }), read: object({ id: string, name: string }) };
const stable = modelOf(document(collection("/widgets", thing)));
const withBeta = { ...stable, beta: { ...stable, isBeta: true } };

function workflow(model, name: string) {
  const file = releaseFiles(model).find(({ path }) => path === `.github/workflows/${name}.yml`);
  return file && parse(file.content);
}
const scriptOf = ({ steps }, start: string) => steps.find(({ name }) => name?.startsWith(start)).run;

function runner() {
  const root = mkdtempSync(join(tmpdir(), "tfsmith-runner-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const put = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  };
  const env = {
    PATH: `${root}/bin:${process.env.PATH}`,
    GIT_CONFIG_GLOBAL: `${root}/gitconfig`,
    RUNNER_TEMP: root,
    GITHUB_ENV: `${root}/env`,
    GITHUB_STEP_SUMMARY: `${root}/summary`,
    GITHUB_REPOSITORY: "acme/terraform-provider-shop",
    GITHUB_REF_NAME: "v1.2.0",
  };
  put("gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
  put("env", "");
  const run = (script: string, cwd = ".", more = {}) =>
    execa("bash", ["--norc", "-e", "-c", script], { cwd: join(root, cwd), env: { ...env, ...more } });
  return { put, run, read: (path: string) => readFileSync(join(root, path), "utf8") };
}

describe.skipIf(process.platform === "win32")("the spec update", () => {
  test.each([
    ["true", "FETCHED=true\n"],
    ["echo new > spec.json", "FETCHED=true\nCHANGED=true\n"],
  ])("notes whether generating (%s) changed anything", async (generate, noted) => {
    const { put, run, read } = runner();
    put("bin/tfsmith", `#!/bin/sh\nif [ "$1" = generate ]; then ${generate}; fi\n`);
    await run("git init -q project");
    await run(scriptOf(workflow(stable, "update").jobs.update, "Regenerate"), "project", {
      SPEC_URL: "http://127.0.0.1/a",
    });
    expect(read("env")).toBe(noted);
  });

  test.each([
    ["alone", stable, [". terraform", ". tofu"], ""],
    ["with its beta", withBeta, [". terraform", ". tofu", "beta terraform", "beta tofu"], "FAILED=true\n"],
  ])("tests the provider %s on both CLIs, and reports a failure", async (_, model, runs, noted) => {
    const { put, run, read } = runner();
    for (const cli of ["terraform", "tofu"]) put(`bin/${cli}`, "");
    put(
      "bin/go",
      '#!/bin/sh\nrun="$2 $(basename "$TF_ACC_TERRAFORM_PATH")"\necho "$run" >> runs\n[ "$run" != "beta terraform" ]\n',
    );
    const job = workflow(model, "update").jobs.update;
    await run(scriptOf(job, "Run the lifecycle tests"));
    expect([read("runs").trim().split("\n"), read("env")]).toEqual([runs, noted]);
    expect(read("diff.md").includes("`beta/...` with terraform: **failed**")).toBe(noted !== "");

    const [tests, request, verdict] = job.steps.slice(-3);
    expect([tests.if, request.uses, verdict.if]).toEqual([
      "env.CHANGED == 'true'",
      expect.stringContaining("create-pull-request"),
      "env.FAILED == 'true'",
    ]);
    await expect(run(verdict.run)).rejects.toMatchObject({ exitCode: 1 });
  });
});

describe.skipIf(process.platform === "win32")("the beta provider", () => {
  const { jobs, env } = workflow(withBeta, "beta");

  test("has a workflow only where there is one, with the stable provider's tests and checks", () => {
    expect(workflow(stable, "beta")).toBeUndefined();
    const own = workflow(stable, "test").jobs.test;
    expect([jobs.test.strategy, jobs.test.steps.at(-1)]).toEqual([
      own.strategy,
      { ...own.steps.at(-1), "working-directory": "beta" },
    ]);
    const check = "Check that the tag";
    expect(scriptOf(jobs.release, check)).toBe(scriptOf(workflow(stable, "release").jobs.release, check));
    expect(env.BETA_REPOSITORY).toContain("/terraform-provider-shop-beta");
  });

  test("is not released without a token, nor over the stable one", async () => {
    const check = (HAS_TOKEN: string, BETA_REPOSITORY: string) =>
      runner().run(scriptOf(jobs.release, "Check the repository"), ".", { HAS_TOKEN, BETA_REPOSITORY });
    await check("true", "acme/terraform-provider-shop-beta");
    await expect(check("false", "acme/terraform-provider-shop-beta")).rejects.toMatchObject({
      stdout: expect.stringContaining("BETA_TOKEN"),
    });
    await expect(check("true", "Acme/terraform-provider-shop")).rejects.toMatchObject({
      stdout: expect.stringContaining("this repository"),
    });
  });

  test("goes to its own repository under the same tag, once", async () => {
    const { put, run } = runner();
    for (const path of [
      "project/main.go",
      "project/beta/main.go",
      "project/beta/docs/index.md",
      "seed/README.md",
      "seed/old.go",
    ])
      put(path, path);
    for (const dir of ["project", "seed"]) await run("git init -q && git add -A && git commit -qm first", dir);
    await run("git clone -q --bare seed remote");
    for (const _ of ["first", "again"]) {
      await run("rm -rf beta-repository && git clone -q ../remote beta-repository", "project");
      await run(scriptOf(jobs.release, "Put beta/"), "project/beta-repository");
    }
    const shown = await run(
      "git ls-tree -r --name-only v1.2.0 && git rev-list --count main && git show main:main.go",
      "remote",
    );
    expect(shown.stdout.split("\n")).toEqual(["README.md", "docs/index.md", "main.go", "2", "project/beta/main.go"]);
  });
});
