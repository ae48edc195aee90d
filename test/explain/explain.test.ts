import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { applySettings } from "../../src/decide/index.js";
import { otherValuesOf } from "../../src/explain/candidates.js";
import { explain, init, inspect } from "../../src/index.js";
import { decisionLines } from "../../src/report/decisions.js";
import { explanationText } from "../../src/report/explanation.js";
import { specOf, workspace } from "../cli/harness.js";

const spec = fileURLToPath(new URL("fleet.yaml", import.meta.url));
const MACHINE = "/sites/{site_id}/machines/{machine_id}";
const IDENTITY = "version: 1\nspec: fleet.yaml\nprovider: { name: fleet, namespace: local, module: fleet }\n";

/** The text at a `file:line`. */
function lineAt(place) {
  const [, file, line] = /^(.*?):(\d+)/.exec(place);
  return readFileSync(file, "utf8").split("\n")[Number(line) - 1].trim();
}

function project(settings = "") {
  const folder = workspace();
  folder.put("fleet.yaml", readFileSync(spec, "utf8"));
  folder.put("tfsmith.yaml", IDENTITY + settings);
  return { ...folder, about: (subject) => explain({ dir: folder.root, subject }) };
}

const attributeOf = ({ resources, dataSources }) => [...resources, ...dataSources][0].attributes[0];
const firstLinesIn = (text) => text.split("\n\n").find((block) => block.startsWith("# Write this"));
const prose = (explanation) => explanationText(explanation).replace(/\s+/g, " ");

describe("why a change does what it does", () => {
  test.each([
    [
      "site_machine.size",
      "replace",
      `in the body of POST /sites/{site_id}/machines, but not in that of PATCH ${MACHINE}`,
    ],
    ["site_machine.disk.mounts.path", "replace", "it is inside disk, which does so because it is in the body of POST"],
    ["site_machine.site_id", "replace", "it identifies the site that the object belongs to"],
    ["site_machine.placement.rack", "replace", "This field is immutable"],
    ["site_machine.boot_secret_wo_version", "replace", "changing it sends a new boot_secret"],
    ["bucket.name", "replace", "it is a parameter in the path of PUT /buckets/{name}"],
    ["ticket.subject", "replace", "the object has no update"],
    ["licence.seats", "refuse", "no operation deletes the object"],
    ["site_machine.comment", "update", "an update sets it straight after the create"],
    ["site_machine.send_welcome_email", "none", '"sendWelcomeEmail"'],
    ["site_machine.id", null, "readOnly"],
  ])("%s: %s, because %s", async (subject, onChange, because) => {
    const attribute = attributeOf(await explain({ spec, subject }));
    expect(attribute.onChange).toBe(onChange);
    expect(attribute.reason.because).toContain(because);
  });

  test("the lines of the spec show it", async () => {
    const { reason } = attributeOf(await explain({ spec, subject: "site_machine.size" }));
    expect(reason.sources.map(({ at }) => lineAt(at))).toEqual([
      "size: { type: string } # The size at first.",
      "MachineChange:",
    ]);
  });

  test("a setting for the whole object is named as the cause", async () => {
    const { reason } = attributeOf(await project("resources:\n  site:\n    immutable: true\n").about("site.name"));
    expect(reason.because).toBe("the object has no update: tfsmith.yaml says immutable: true");
    expect(lineAt(reason.sources[0].at)).toBe("immutable: true");
  });
});

describe("who decided", () => {
  test("a setting is given with its line on disk, beside what the rule would choose", async () => {
    // The answers that are assumed for the open questions would come before this entry.
    const { about } = project(
      "resources:\n  site_machine:\n    fields:\n      network.psk:\n        sensitive: false\n",
    );
    const explanation = await about("site_machine.network.psk");
    const [decision] = explanation.resources[0].decisions;
    expect(decision).toMatchObject({ attribute: "network.psk", setting: "sensitive", value: false, by: "config" });
    expect(decision.path).toEqual(["resources", "site_machine", "fields", "network.psk", "sensitive"]);
    expect(decision.where).toMatch(/tfsmith\.yaml:8$/);
    expect(prose(explanation)).toContain("The rule secret-name would choose true");
  });

  test("an answer that is only assumed has no line until it is written", async () => {
    const { root } = workspace();
    const assumed = async (options) =>
      (await explain({ ...options, subject: "licence" })).resources[0].decisions.find(({ by }) => by === "assumed");
    expect(await assumed({ spec })).toMatchObject({ setting: "on_destroy", value: "refuse", where: undefined });
    const { dir } = await init({ spec, out: join(root, "p"), yes: true, build: false });
    expect(lineAt((await assumed({ dir })).where)).toBe("on_destroy: refuse # assumed");
  });

  test("a value that a release keeps comes with the command that takes the new one", () => {
    const inferred = { rule: "list-order", value: "ordered", confidence: "guess", evidence: 'it is called "tags"' };
    const kept = { attribute: "tags", setting: "collection", value: "unordered", by: "release", path: [], inferred };
    const text = decisionLines({ ...kept, improve: "widget.tags" })
      .join(" ")
      .replace(/\s+/g, " ");
    expect(text).toContain("The last release had it");
    expect(text).toContain("would now choose ordered");
    expect(text).toContain("tfsmith generate --improve widget.tags");
  });

  test("a field that is excluded is explained by its setting", async () => {
    const { about } = project("resources:\n  site_machine:\n    fields:\n      displayName: { exclude: true }\n");
    const { resources, alternatives } = await about("site_machine.displayName");
    expect(resources[0].decisions).toMatchObject([{ setting: "exclude", value: true, by: "config" }]);
    expect(alternatives[0].effect).toContain("It adds display_name.");
  });
});

describe("the lines that change a decision", () => {
  test.each([
    ["site_machine.size", { onChange: "replace" }, { onChange: "update" }],
    ["site_machine.display_name", { onChange: "update" }, { onChange: "replace" }],
    ["site_machine.send_welcome_email", { onChange: "none" }, { onChange: "replace" }],
    ["ticket.subject", { sensitive: false }, { sensitive: true }],
  ])("pasted as they are printed, they change %s", async (subject, before, after) => {
    const { root, about } = project();
    const explanation = await about(subject);
    expect(attributeOf(explanation)).toMatchObject(before);
    appendFileSync(join(root, "tfsmith.yaml"), firstLinesIn(explanationText(explanation)));
    const changed = await about(subject);
    expect(attributeOf(changed)).toMatchObject(after);
    expect(changed.resources[0].decisions.some(({ by }) => by === "config")).toBe(true);
  });

  test("a delete is given up by on_destroy, which leaves the keys alone, and is then named as the cause", async () => {
    const { about, put, read } = project();
    const [{ settings, effect }] = (await about("DELETE /tickets/{id}")).alternatives;
    expect(settings).toEqual([{ path: ["resources", "ticket", "on_destroy"], value: "refuse" }]);
    expect(effect).toContain('A destroy then fails, because its on_destroy is "refuse".');
    put("tfsmith.yaml", applySettings(read("tfsmith.yaml"), settings));
    expect(attributeOf(await about("ticket.subject")).reason.because).not.toContain("no operation deletes");
  });

  test("none is offered that is beside the point", async () => {
    const document = specOf(["widget"]);
    document.components.schemas.widget.properties.active = { type: "boolean" };
    const item = document.paths["/widgets/{id}"];
    delete item.patch.requestBody;
    item.head = { responses: { 204: { description: "" } } };
    const options = { spec: join(workspace(document).root, "api.json") };
    // A flag holds no secret, and an update with no body cannot change it.
    expect((await explain({ ...options, subject: "widget.active" })).alternatives).toEqual([]);
    expect((await explain({ ...options, subject: "HEAD /widgets/{id}" })).alternatives).toEqual([]);
  });

  test("each says which call it is about", async () => {
    const { alternatives } = await explain({ spec, subject: "GET /sites/{site_id}/machines" });
    expect(alternatives.map(({ effect }) => effect)).toEqual([
      "Write this if the list operation does not return these objects, or must not be called.",
    ]);
    const jobs = ["create", "delete"].flatMap((step) =>
      otherValuesOf({ path: ["resources", "site", step, "job"], setting: `${step}.job`, value: {}, by: "rule" }),
    );
    expect(jobs.map(({ when }) => when)).toEqual([
      "if the create operation has finished by the time it responds",
      "if the delete operation has finished by the time it responds",
    ]);
  });

  test("none is offered that would be refused", async () => {
    const { alternatives } = await explain({ spec, subject: "site_machine.site_id" });
    expect(alternatives.map(({ settings }) => settings[0].path.at(-1))).toEqual(["sensitive"]);
  });

  test.each([
    ["POST /banners", "", { of: "resource", name: "banner", role: "create" }],
    [`POST ${MACHINE}/change_size`, "", { of: "resource", name: "site_machine", role: "update" }],
    ["DELETE /tickets/{id}", "only: [site]\n", { of: "resource", name: "ticket", role: "delete" }],
    ["ticket", "resources:\n  ticket: { exclude: true }\n", { of: "resource", name: "ticket", role: "create" }],
  ])("they put the skipped %s to use", async (subject, settings, use) => {
    const { about, put, read } = project(settings);
    const { operations, alternatives } = await about(subject);
    expect(operations).toMatchObject([{ uses: [], skipped: expect.any(String) }]);
    put("tfsmith.yaml", applySettings(read("tfsmith.yaml"), alternatives[0].settings));
    expect((await about(operations[0].operation)).operations[0].uses).toContainEqual(use);
  });

  test("an object that only its name speaks against is taken on the user's word", async () => {
    const document = specOf(["crate"], ["report"]);
    delete document.paths["/reports/{id}"].patch;
    const explanation = await explain({ spec: join(workspace(document).root, "api.json"), subject: "POST /reports" });
    expect(prose(explanation)).toMatch(/skipped By the rule collection-and-item: its name/);
    expect(explanation.alternatives.map(({ settings }) => settings)).toEqual([
      [
        { path: ["objects", "POST /reports"], value: true },
        { path: ["resources", "report", "on_destroy"], value: "refuse" },
      ],
    ]);
  });

  test("an operation shows each rule that turned it down", async () => {
    const explanation = await explain({ spec, subject: `POST ${MACHINE}/change_size` });
    expect(prose(explanation)).toMatch(/By the rule field-updates: [^.]*"quoteId"/);
  });
});

describe("subjects", () => {
  const machine = (attribute) => ({ kind: "resource", name: "site_machine", attribute });
  const operations = (...ids) => ({ kind: "operation", operations: ids });
  test.each([
    ["fleet_site_machine", machine()],
    ["site_machine.displayName", machine("display_name")],
    ["site_machine display_name", machine("display_name")],
    ["fleet_site_machine.web.rules[0].port", machine("rules.port")],
    ["site_machine.mtu", machine("network.mtu")],
    ["data.fleet_site_machine", { kind: "data source", name: "site_machine" }],
    ["site_machines.size", { kind: "data source", name: "site_machines", attribute: "items.size" }],
    ["machines.create", operations("POST /sites/{site_id}/machines")],
    ["patch /sites/{id}/", operations("PATCH /sites/{site_id}")],
    ["Delete /sites/s1/machines/:id", operations(`DELETE ${MACHINE}`)],
    ["/tickets/{id}", operations("DELETE /tickets/{id}", "GET /tickets/{id}")],
  ])("%s", async (subject, meant) => {
    expect((await explain({ spec, subject })).subject).toEqual(meant);
  });

  test.each([
    [["site_mashine"], "site_machine"],
    [["site_machine.sise"], "size"],
    [["put", "/sites/{site_id}"], "GET /sites/{site_id}"],
  ])("%s exits 2 with the nearest", async (words, nearest) => {
    const { exitCode, stderr, stdout } = await workspace().run(["explain", ...words, "--spec", spec]);
    expect([exitCode, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(`The nearest:\n  ${nearest}\n`);
  });
});

describe("the file and line in the spec", () => {
  const secretAt = async (options, subject = "widget.password") =>
    (await explain({ ...options, subject })).resources[0].decisions.find(({ setting }) => setting === "sensitive");

  test("in another file, and in JSON", async () => {
    const document = specOf(["widget"]);
    const { properties, ...widget } = document.components.schemas.widget;
    document.components.schemas.widget = { $ref: "parts/widget.json" };
    const { root, put } = workspace(document);
    mkdirSync(join(root, "parts"));
    const whole = { ...widget, properties: { ...properties, password: { type: "string" } } };
    put("parts/widget.json", JSON.stringify(whole, null, "\t"));
    const { inferred } = await secretAt({ spec: join(root, "api.json") });
    expect(inferred.at).toContain("widget.json:");
    expect(lineAt(inferred.at)).toBe('"password": {');
  });

  test("of a list is that of its GET", async () => {
    const { decisions } = (await explain({ spec, subject: "site_machine" })).resources[0];
    expect(lineAt(decisions.find(({ setting }) => setting === "list").inferred.at)).toBe("get:");
  });

  test("by its pointer, in a file of one line", async () => {
    const document = specOf(["widget"]);
    document.components.schemas.widget.properties.password = { type: "string" };
    const { inferred } = await secretAt({ spec: join(workspace(document).root, "api.json") });
    expect(inferred.at).toMatch(/api\.json:1, at #\/components\/schemas\/widget\/properties\/password$/);
  });

  test("among the form parameters of Swagger 2", async () => {
    const { root, put } = workspace();
    put(
      "api.yaml",
      `swagger: "2.0"
info: { title: Acme, version: "1" }
paths:
  /widgets:
    post:
      parameters:
        - { name: name, in: formData, type: string }
        - name: password
          in: formData
          type: string
      responses: &ok { "200": { description: ok, schema: { properties: { id: { type: string } } } } }
  /widgets/{id}: { get: { responses: *ok }, delete: { responses: *ok } }
`,
    );
    expect(lineAt((await secretAt({ spec: join(root, "api.yaml") })).inferred.at)).toBe("- name: password");
  });

  test("in the overlay that added or changed a field, and after one that removed an element before it", async () => {
    const { root, put } = workspace();
    put(
      "overlay.yaml",
      `overlay: 1.0.0
actions:
  - target: $.components.schemas.Site.properties
    update:
      name: { x-tfsmith-sensitive: true }
      password: { type: string }
  - { target: "$.components.schemas.NewMachine.allOf[0]", remove: true }
`,
    );
    const options = { spec, overlays: [join(root, "overlay.yaml")] };
    expect((await secretAt(options, "site.password")).inferred.at).toMatch(/overlay\.yaml:6$/);
    expect(await secretAt(options, "site.name")).toMatchObject({
      by: "extension",
      extension: "x-tfsmith-sensitive",
      where: `${options.overlays[0]}:5`,
    });
    const { at } = attributeOf(await explain({ ...options, subject: "site.name" }));
    expect(at).toMatch(/fleet\.yaml:\d+, changed by .*overlay\.yaml:5$/);
    expect(lineAt((await secretAt(options, "site_machine.boot_secret")).inferred.at)).toMatch(/^bootSecret:/);
  });
});

describe("the command", () => {
  test("--spec describes what init --yes makes, and neither form writes anything", async () => {
    const { run, contents, times } = workspace();
    const json = async (...flags) => {
      const { stdout } = await run(["explain", "--json", ...flags]);
      return JSON.parse(stdout, (key, value) =>
        key === "at" || key === "where" || key === "sources" ? undefined : value,
      );
    };
    const fromSpec = await json("--spec", spec);
    expect(Object.keys(contents("."))).toEqual(["api.json"]);
    await run(["init", spec, "--out", "p", "--yes", "--no-build"]);
    const before = times("p");
    expect(await json("--dir", "p")).toEqual(fromSpec);
    expect(times("p")).toEqual(before);
    expect(fromSpec.resources.find(({ name }) => name === "site_machine")).toMatchObject({
      create: "POST /sites/{site_id}/machines",
      lookups: [
        ["site_id", "id"],
        ["site_id", "displayName"],
      ],
      attributes: expect.arrayContaining([
        expect.objectContaining({ name: "display_name", fields: ["displayName"], input: true, ordered: null }),
        expect.objectContaining({ name: "rules", ordered: true }),
        expect.objectContaining({ name: "rules.token", fields: ["rules.token"], sensitive: true }),
      ]),
    });
  });

  test("init ends with the riskiest guesses, each with a command that explains it", async () => {
    const { run } = workspace();
    const { stdout } = await run(["init", spec, "--out", "p", "--yes", "--no-build"]);
    const commands = [...stdout.matchAll(/ (explain \S+ --dir p)$/gm)].map(([, command]) => command);
    expect(commands.map((command) => command.split(" ")[1])).toEqual([
      "ticket.key",
      "site_machine.region",
      "site_machine.size",
      "site_machine.placement.rack",
    ]);
    expect(stdout).toMatch(/explain site_machine\.placement\.rack --dir p$/);
    expect((await run(commands[0])).stdout).toMatch(/^fleet_ticket\.key\n/);
  });

  test("inspect has the same records, and the questions that could do most harm come first", async () => {
    const [inspection, explanation] = await Promise.all([inspect(spec), explain({ spec })]);
    expect(inspection.questions.map(({ kind }) => kind)).toEqual(["login", "secret", "replace", "destroy"]);
    expect(inspection.rejections).toEqual(explanation.rejections);
    expect(inspection.guesses[0]).toMatchObject({ subject: "ticket.key", harm: "leak" });
    const machine = inspection.resources.find(({ name }) => name === "site_machine");
    expect(machine.replacedBy).toEqual([
      "site_id",
      "boot_secret",
      "disk",
      "network.subnet",
      "placement",
      "region",
      "size",
    ]);
    expect(machine.decisions).toContainEqual(expect.objectContaining({ attribute: "rules", value: "ordered" }));
  });

  test.each([
    ["size_requests", { type: "integer" }, ["widget.size"]],
    ["validate_size", { type: "integer" }, []],
    ["reset_size", { type: "integer", enum: [0] }, []],
    ["clone", { type: "integer" }, []],
  ])("an unused %s casts doubt on a replacement only if it may change the field", async (verb, size, subjects) => {
    const document = specOf(["widget"]);
    const body = (properties) => ({ content: { "application/json": { schema: { properties } } } });
    const requestBody = body({ size, force: { type: "boolean" } });
    document.paths["/widgets/{id}"].patch.requestBody = body({ name: { type: "string" } });
    document.paths[`/widgets/{id}/${verb}`] = { post: { requestBody, responses: { 204: { description: "" } } } };
    const { guesses } = await explain({ spec: join(workspace(document).root, "api.json") });
    expect(guesses.filter(({ harm }) => harm === "replace").map(({ subject }) => subject)).toEqual(subjects);
  });

  test("a guess that a setting confirms is no longer listed, and the setting is not called redundant", async () => {
    const { run, about, put, read } = project();
    const { guesses } = await about("site_machine");
    const ofFields = guesses.filter(({ subject }) => subject.includes("."));
    expect(ofFields.map(({ subject }) => subject)).toEqual(
      expect.arrayContaining(["site_machine.size", "site_machine.placement.rack", "site_machine.password"]),
    );
    const settings = ofFields.map(({ subject, setting, value }) => ({
      path: ["resources", "site_machine", "fields", subject.replace("site_machine.", ""), setting],
      value,
    }));
    const idle = { path: ["resources", "site", "fields", "name", "required"], value: true };
    put("tfsmith.yaml", applySettings(read("tfsmith.yaml"), [...settings, idle]));
    expect((await about("site_machine")).guesses).toEqual([]);
    const { stdout, stderr } = await run(["generate", "--yes", "--no-build"]);
    expect((stdout + stderr).match(/\S+(?=:\s+has\s+no\s+effect)/g)).toEqual(["resources.site.fields.name.required"]);
  });

  test("a guessed key is said to serve only the calls that the object has", async () => {
    const document = specOf(["widget"]);
    const { patch: _, ...item } = document.paths["/widgets/{id}"];
    delete document.paths["/widgets/{id}"];
    document.paths["/widgets/{ref}"] = { get: item.get, delete: item.delete };
    const { guesses } = await explain({ spec: join(workspace(document).root, "api.json") });
    expect(guesses.find(({ setting }) => setting === "key").effect).toMatch(/^widget is read and deleted by its "/);
  });

  test("a spec with no resources still has its operations explained", async () => {
    const explanation = await explain({ spec: join(workspace(specOf([])).root, "api.json") });
    expect(prose(explanation)).toMatch(/^There are no resources/);
    expect(explanation.operations).toMatchObject([{ operation: "POST /search", skipped: expect.any(String) }]);
  });

  test("the overview of a large spec stays short", async () => {
    const names = Array.from({ length: 120 }, (_, at) => `thing${String.fromCharCode(97 + (at % 12), 97 + at / 12)}e`);
    const document = specOf(names);
    for (const name of names) {
      const fixed = { type: "string", description: "This field is immutable." };
      Object.assign(document.components.schemas[name].properties, { password: { type: "string" }, [name]: fixed });
    }
    const explanation = await explain({ spec: join(workspace(document).root, "api.json") });
    expect(explanation.guesses.length).toBeGreaterThanOrEqual(240);
    expect(explanationText(explanation).split("\n").length).toBeLessThan(90);
  });

  test("a field's name stays text, in the terminal and in the lines to paste", async () => {
    const document = specOf(["widget"]);
    const name = "x\u001b[2J: y\nexclude: true";
    document.components.schemas.widget.properties[name] = { type: "string" };
    const options = { spec: join(workspace(document).root, "api.json") };
    const { attributes } = (await explain(options)).resources[0];
    const subject = `widget.${attributes.find(({ fields }) => fields.includes(name)).name}`;
    const text = explanationText(await explain({ ...options, subject }));
    expect(text).not.toContain("\u001b");
    expect(parse(firstLinesIn(text))).toEqual({ resources: { widget: { fields: { [name]: { immutable: true } } } } });
  });
});
