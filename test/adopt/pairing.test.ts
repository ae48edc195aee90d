import { expect, test } from "vitest";
import { explain, OpenQuestionsError } from "../../src/index.js";
import { block, boolean, computed, integer, object, optional, output, projectOf, required, string } from "./project.js";

const thing = (more = {}) => object({ id: output(string), name: string, ...more }, ["name"]);
const keysOf = (types) => Object.fromEntries(types.map(({ name, key, status }) => [name, key ?? status]));
const named = { name: required() };

test("types are paired by their names and their shapes, and lookalikes are not", async () => {
  const hook = object({ id: output(string), url: string, active: boolean }, ["url"]);
  const project = await projectOf(
    {
      "/load_balancers": thing({ port: integer }),
      "/orgs/{org}/hooks": hook,
      "/repos/{repo}/hooks": hook,
      "/repos/{repo}/labels": thing({ color: string }),
      "/repos/{repo}/branches/{branch}/protections": thing(),
      "/nodes": thing({ taints: string }),
      "/runner_groups": thing(),
    },
    {
      provider: { organization: optional() },
      resources: {
        loadbalancer: { ...named, port: optional("number") },
        loadbalancer_v2: { ...named, port: optional("number") },
        organization_webhook: { url: required(), active: optional("bool") },
        repository_webhook: { repository: required(), url: required(), active: optional("bool") },
        repository_labels: { repository: required(), label: block(named) },
        branch: { repository: required(), branch: required() },
        node_taint: { ...named, taints: optional() },
        external_group: named,
      },
    },
  );
  expect(keysOf((await project.adopt()).resources)).toEqual({
    loadbalancer: "load_balancer",
    loadbalancer_v2: "load_balancer",
    organization_webhook: "org_hook",
    repository_webhook: "repo_hook",
    repository_labels: "not_in_spec",
    branch: "not_in_spec",
    node_taint: "not_in_spec",
    external_group: "not_in_spec",
  });
  expect(project.config().resources.load_balancer).toMatchObject({
    name: "loadbalancer_v2",
    aliases: ["loadbalancer"],
  });
  expect(project.config().provider).toMatchObject({ namespace: "acme", shared: { org: {} } });
});

test("an object that only has an old type's name gives that name up", async () => {
  const project = await projectOf(
    { "/widgets": thing(), "/tokens": object({ id: output(string), scope: string }, ["scope"]) },
    { resources: { widget: named, token: { chips: required("number"), table: required("number") } } },
  );
  await project.adopt();
  const { model } = await project.generate();
  expect(model.resources.map(({ name }) => name)).toEqual(["api_token", "widget"]);
});

test("an object that the project leaves out stays out, and no other takes its place", async () => {
  const api = { "/widgets": thing(), "/roles": thing(), "/cluster_roles": thing() };
  const project = await projectOf(api, { resources: { widget: named, role: named } }, ["widget", "cluster_role"]);
  const { resources, offered } = await project.adopt();
  expect(resources[0]).toMatchObject({ name: "role", status: "left_out", reason: expect.stringContaining('"only"') });
  expect(offered.resources).toEqual(["cluster_role"]);
});

const CLOSE = [
  { "/widgets": thing(), "/public_keys": thing(), "/private_keys": thing() },
  { resources: { widget: named, key: named } },
] as const;

test("a close call is a question, which exits 3 and writes nothing with no terminal", async () => {
  const project = await projectOf(...CLOSE);
  const before = project.contents("p");
  const { exitCode, stderr, stdout } = await project.run("adopt --schema old.json --dir p --json");
  expect([exitCode, stdout]).toEqual([3, ""]);
  expect(stderr).toMatch(/\[pair:key\].*private_key.*public_key.*none of them \(recommended\).*tfsmith adopt/s);
  await expect(project.adopt({ yes: false })).rejects.toThrow(OpenQuestionsError);
  expect(project.contents("p")).toEqual(before);

  expect(keysOf((await project.adopt()).resources).key).toBe("not_in_spec");
  expect(project.text()).toContain("takeover:\n  key: pending # assumed\n");
  await project.adopt({ yes: false });
});

test("an answer pairs them, from a person or from the file", async () => {
  const [asked, written] = [await projectOf(...CLOSE), await projectOf(...CLOSE)];
  const question = async ({ choices }) => choices.find(({ value }) => value === "public_key");
  await asked.adopt({ yes: false, interviewer: { question } });
  written.edit((text) => `${text}\nresources:\n  public_key:\n    name: key\n`);
  expect(keysOf((await written.adopt({ yes: false })).resources).key).toBe("public_key");
  expect(asked.config()).toEqual(written.config());
});

test("the user's bytes stay, a second run changes nothing, and explain says why", async () => {
  const project = await projectOf(
    { "/repos/{repo}/variables": object({ name: string, value: string, etag: output(string) }, ["name"]) },
    { resources: { repository_variable: { repository: required(), variable_name: required(), etag: computed() } } },
  );
  project.edit((text) =>
    `${text}\nresources:  # ours\n    repo_variable:\n        notes: [ 'Keep me' ]\n`.replaceAll("\n", "\r\n"),
  );
  const lines = project.text().split("\n");
  const report = await project.adopt();
  const after = project.text().split("\n");
  expect(after.filter((line) => lines.includes(line))).toEqual(lines.filter((line) => !line.includes("namespace")));
  expect(after.slice(0, -1).every((line) => line.endsWith("\r"))).toBe(true);

  await project.generate();
  const files = project.contents("p");
  expect(await project.adopt({ yes: false })).toEqual(report);
  expect(project.contents("p")).toEqual(files);

  const { resources } = await explain({ dir: project.dir });
  const evidence = resources[0].decisions.flatMap(({ inferred }) =>
    inferred?.rule === "adopt" ? inferred.evidence : [],
  );
  expect(evidence).toEqual([
    expect.stringContaining(
      "repository_variable: they have one name, and 3 of the old type's 3 attributes have a field",
    ),
    expect.stringContaining("repository: one name is short for the other"),
    expect.stringContaining("variable_name: one name only adds that of the object"),
  ]);
});
