import { expect, test } from "vitest";
import { CLIS, exact, scratchFolder, Workspace } from "../support/index.js";

// The built-in resource shows that the harness reports what happened, whatever a generated provider does.
const data = (trigger) => `resource "terraform_data" "a" {
  input            = 9007199254740993
  triggers_replace = "${trigger}"
}`;

test.each(CLIS)("a workspace reports %s's plans, state and failures", async (cli) => {
  const workspace = new Workspace(
    cli,
    { name: "none", dir: "", binDir: scratchFolder() },
    { endpoint: "http://127.0.0.1" },
  );
  workspace.write("", "provider_override.tf");
  expect((await workspace.apply(data("one"))).actions).toEqual({ "terraform_data.a": "create" });
  expect(workspace.state("terraform_data.a").input.value).toEqual(exact("9007199254740993"));
  await workspace.expectEmptyPlan();

  expect((await workspace.plan(data("two"))).replacePaths).toEqual({ "terraform_data.a": ["triggers_replace"] });
  await expect(workspace.expectEmptyPlan()).rejects.toThrow("must be replaced");
  await expect(workspace.apply("nonsense {}")).rejects.toThrow("Unsupported block type");

  await workspace.write("").destroy();
  expect(workspace.instances()).toEqual({});
});
