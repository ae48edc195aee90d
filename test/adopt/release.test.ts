import { expect, test } from "vitest";
import { BreakingChangeError } from "../../src/index.js";
import { apiOf, integer, object, optional, output, projectOf, required, string } from "./project.js";

const widget = (more) => object({ id: output(string), name: string, ...more }, ["name"]);
const API = { "/widgets": widget({ size: integer, shade: string }), "/gadgets": widget({}) };
const WIDGET = { name: required(), size: optional("number") };
const inWidget = (lines: string) => (text: string) => text.replace("    name: widget\n", `$&    ${lines}\n`);

test("what was taken over counts as released, and what is new is a minor change", async () => {
  const project = await projectOf(API, { resources: { widget: WIDGET } });
  expect((await project.adopt({ version: "v5.45.0" })).pending).toEqual([]);
  const { bump, next, changes } = await project.diff();
  expect([bump, next]).toEqual(["minor", "5.46.0"]);
  expect(changes.map(({ text }) => text)).toEqual(
    expect.arrayContaining(["Resource `shop_widget`: `shade` was added.", "Resource `shop_gadget` was added."]),
  );

  project.put("less.json", apiOf({ ...API, "/widgets": widget({ shade: string }) }));
  const less = project.generate({ spec: `${project.root}/less.json` });
  await expect(less).rejects.toThrow(/users of 5\.45\.0:\n.*shop_widget: size was removed/);
  const text = project.text();
  for (const change of ["exclude: true", "fields: { size: { name: mass } }", "fields: { size: { required: true } }"]) {
    project.edit(() => inWidget(change)(text));
    expect((await project.diff()).bump).toBe("major");
    await expect(project.generate()).rejects.toThrow(BreakingChangeError);
  }

  // A schema shows none of these, and the old provider never had the last.
  const behaviour =
    'import_formats: ["w:{id}"]\n    fields: { size: { immutable: true, max: 9 }, shade: { exclude: true } }';
  project.edit(() => inWidget(behaviour)(text));
  await project.generate();
  expect((await project.release()).recorded).toBe("5.46.0");
  project.edit(() => text);
  await expect(project.generate()).rejects.toThrow(BreakingChangeError);
});

test("what was not taken over blocks a release, and not generate, until the file says what becomes of it", async () => {
  const old = {
    provider: { token: optional(), proxy: optional() },
    resources: { widget: { ...WIDGET, wait: optional("bool") }, tractor: { wheels: required("number") } },
    dataSources: { weather: {} },
  };
  const project = await projectOf(API, old);
  const pending = ["data.weather", "provider.proxy", "tractor", "widget.wait"];
  expect((await project.adopt()).pending).toEqual(pending);
  await project.generate();
  const before = project.contents("p");
  const { exitCode, stderr } = await project.run("release --dir p");
  expect(exitCode).toBe(4);
  for (const name of pending) expect(stderr).toContain(name);
  expect(project.contents("p")).toEqual(before);

  project.edit((text) => `${text}takeover:\n  "data.*": hook\n  provider.proxy: hook\n  "*.wait": hook\n`);
  expect(await project.diff()).toMatchObject({ bump: "minor", notes: [expect.stringContaining("release: tractor.")] });
  project.edit((text) => `${text}  tractor: given_up\n`);
  await project.generate();
  expect(await project.release()).toMatchObject({ bump: "major", recorded: "1.0.0" });
  expect(project.read("p/CHANGELOG.md")).toContain("`shop_tractor` no longer works");

  await project.generate();
  await project.adopt();
  expect((await project.diff()).bump).toBe("none");
});

test("the form of the old id can be put right before the first release", async () => {
  const project = await projectOf(
    { "/repos/{repo}/keys": widget({}) },
    { resources: { repo_key: { repo: required(), name: required() } } },
  );
  await project.adopt();
  project.edit((text) =>
    text.replace("    name: repo_key\n", '$&    id_format: "{repo}:{key_id}"\n    fields: { id: { name: key_id } }\n'),
  );
  const { model } = await project.generate();
  expect(model.resources[0]).toMatchObject({ id: "{repo}:{key_id}", keys: ["repo", "key_id"] });
  expect((await project.adopt()).resources[0]).toMatchObject({
    status: "taken_over",
    check: { id: "{repo}:{key_id}" },
  });
});

test("a released resource keeps its name", async () => {
  const project = await projectOf(API, { resources: { widget_v2: WIDGET } });
  await project.release();
  await expect(project.adopt()).rejects.toThrow("widget, which has been released under a name of its own");
});
