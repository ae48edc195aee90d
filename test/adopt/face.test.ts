import { expect, test } from "vitest";
import { adoptionText } from "../../src/report/adoption.js";
import { block, object, optional, output, projectOf, required, string } from "./project.js";
import { API, OLD } from "./store.js";

test("the settings are those that differ, a line for each field", async () => {
  const project = await projectOf(API, OLD);
  await project.adopt();
  const { provider, resources, data_sources } = project.config();
  expect(provider).toMatchObject({
    shared: { account: {} },
    arguments: { endpoint: "api_url", token: "api_token", account: "account_id" },
    local_arguments: { debug: "bool" },
  });
  expect(resources.account_firewall).toEqual({
    name: "firewall",
    schema_version: 2,
    timeouts: { block: true },
    local_attributes: { owner: "string", urn: { type: "string", output: true } },
    fields: {
      enabled: { name: "is_enabled" },
      health: { block: "list" },
      id: { type: "string" },
      labels: { computed: false },
      logging: { block: "list" },
      options: { sensitive: true },
      owner: { name: "api_owner" },
      rules: { name: "rule", block: "set" },
      "rules.port": { type: "string" },
      "rules.protocols": { collection: "set", computed: false },
      sources: { flatten: true },
      "sources.tags": { name: "source_tags", collection: "set", computed: false },
    },
  });
  expect(resources.zone_record.id_format).toBe("{zone_name}/{record_name}");
  expect(resources.image.data_source).toEqual({ name: "image" });
  expect(data_sources.zone_records).toMatchObject({ name: "zone_records", items: "records" });
  expect(project.text()).toContain("\n      rules: { name: rule, block: set }\n");

  expect((await project.generate()).model.notes).toEqual([]);
  const files = project.contents("p");
  await project.adopt();
  expect(project.contents("p")).toEqual(files);
  project.edit((text) =>
    text.replace("rule, block: set", "rule, collection: set").replace("_version: 2", "_version: 3"),
  );
  await expect(project.generate()).rejects.toThrow(/schema versions.*rule changed from a block/s);
});

test("the report says what became of each type, and what to check", async () => {
  const report = await (await projectOf(API, OLD)).adopt();
  const [firewall, record] = report.resources;
  expect(record).toMatchObject({ status: "taken_over", gaps: [], check: { importId: "{zone_name}/{record_name}" } });
  expect(firewall).toMatchObject({
    status: "partly_taken_over",
    gaps: [
      { attribute: "owner", kind: "unsent", cure: expect.stringContaining("Create and Update hooks") },
      { attribute: "urn", kind: "unfilled", cure: expect.stringContaining("tfsmith hook firewall") },
    ],
    added: expect.arrayContaining(["addresses", "api_owner", "options"]),
    check: { id: "the API's id", serverFilledBlocks: ["logging"] },
  });
  expect(report.dataSources.map(({ status }) => status)).toEqual(Array(3).fill("taken_over"));
  expect(report.offered.resources).toEqual(["image"]);
  expect(report.pending).toEqual(["provider.debug", "firewall.owner", "firewall.urn"]);
  expect(adoptionText(report)).toMatch(
    /taken over ─.*zone_record.*but for.*urn: it has no field.*offers besides.*image.*fill.*firewall: logging.*cannot show.*import/s,
  );
});

test("what the API needs and the old type lacks is a gap, and a key of the server's is found in the id", async () => {
  const api = { "/tickets": object({ id: output(string), subject: string, queue: string }, ["subject", "queue"]) };
  const project = await projectOf(api, {
    resources: { ticket: { subject: required(), ticket_id: { type: "string", computed: true } } },
  });
  const [{ gaps, check }] = (await project.adopt()).resources;
  expect(gaps).toMatchObject([{ attribute: "queue", kind: "needed" }]);
  expect(check.id).toBe("{ticket_id}");
  await project.generate();
  await expect(project.release()).rejects.toThrow("ticket.queue");
});

test("a union that the old type has flat is a gap, which does not hold up generate", async () => {
  const [mail, call] = [object({ address: string }, ["address"]), object({ number: string }, ["number"])];
  const target = {
    oneOf: [
      { ...mail, title: "mail" },
      { ...call, title: "call" },
    ],
  };
  const api = { "/alerts": object({ id: output(string), name: string, target }, ["name"]) };
  const old = { alert: { name: required(), target: block({ address: optional() }, { max_items: 1 }) } };
  const project = await projectOf(api, { resources: old });
  expect((await project.adopt()).pending).toEqual(["alert.target.address", "alert.target.mail"]);
  await project.generate();
});
