// What `explain` says of each input is held against what the provider plans and sends.
import { fileURLToPath } from "node:url";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { buildProvider, CLIS, type Provider, startFakeApi, tfsmith, Workspace } from "../support/index.js";

const crud = (collection, key) => ({
  create: `POST ${collection}`,
  read: `GET ${collection}/{${key}}`,
  update: `PATCH ${collection}/{${key}}`,
  delete: `DELETE ${collection}/{${key}}`,
});
const BUCKET = "/buckets/{name}";
const OBJECTS = [
  { name: "site", ...crud("/sites", "site_id") },
  {
    name: "machine",
    ...crud("/sites/{site_id}/machines", "machine_id"),
    list: "GET /sites/{site_id}/machines",
    parent: "site",
    hidden: ["password", "bootSecret", "sendWelcomeEmail"],
  },
  { name: "licence", ...crud("/licences", "id"), delete: undefined },
  { name: "ticket", ...crud("/tickets", "id"), update: undefined },
  {
    name: "bucket",
    create: `PUT ${BUCKET}`,
    update: `PUT ${BUCKET}`,
    read: `GET ${BUCKET}`,
    delete: `DELETE ${BUCKET}`,
  },
];

const siteId = (name) => `\${fleet_site.${name}.id}`;

/** A value for every input. A write-only one takes the place of the attribute that it stands for. */
function valuesOf(resource, input) {
  const isWriteOnly = /_wo(_version)?$/.test(input);
  const secrets = isWriteOnly
    ? ["boot_secret", "network_psk", "password"].flatMap((name) => [
        [`${name}_wo`, "hush-hush"],
        [`${name}_wo_version`, 1],
      ])
    : Object.entries({ boot_secret: "hush-boot", password: "hush-word" });
  return {
    site: { name: "north" },
    bucket: { name: input, quota: 1 },
    licence: { seats: 1, note: "first" },
    ticket: { subject: "help", key: "k", extras: { a: "b" }, secret_values: { "extras.password": "hush-extra" } },
    site_machine: {
      site_id: siteId("first"),
      display_name: input,
      region: "eu",
      size: "small",
      comment: "first",
      send_welcome_email: true,
      labels: { a: "b" },
      secret_values: { "labels.password": "hush-label" },
      login: { user: "root", shell: "sh" },
      rules: [{ name: "web", port: 80, token: "hush-rule" }],
      disk: { kind: "ssd", mounts: [{ path: "/data" }] },
      network: { subnet: "a", mtu: 1500, ...(!isWriteOnly && { psk: "hush-net" }) },
      placement: { rack: "a" },
      ...Object.fromEntries(secrets),
    },
  }[resource];
}

/** Another value at a path. A list gains an element, and an object or a map has its last field changed. */
function changed(value, [name, ...rest]) {
  if (value === undefined) throw new Error("An input has no value in this test");
  if (Array.isArray(value)) return name ? [changed(value[0], [name, ...rest])] : [...value, changed(value[0], [])];
  if (typeof value === "object") {
    const key = name ?? Object.keys(value).at(-1);
    return { ...value, [key]: changed(value[key], rest) };
  }
  if (typeof value === "string") return value === siteId("first") ? siteId("second") : `${value}-2`;
  return typeof value === "number" ? value + 1 : !value;
}

/** Whether a plan's marks hide the value at a path. */
function isHidden(marks, [name, ...rest]) {
  if (typeof marks !== "object" || name === undefined) return marks === true;
  return Array.isArray(marks) ? isHidden(marks[0], [name, ...rest]) : isHidden(marks[name], rest);
}

let provider: Provider;
/** One object for each input, so that one plan shows what a change to each does. */
let inputs = [];

beforeAll(async () => {
  const spec = fileURLToPath(new URL("../explain/fleet.yaml", import.meta.url));
  const config = { resources: { site_machine: { fields: { login: { sensitive: true } } } } };
  provider = await buildProvider({ name: "fleet", spec, config });
  const { resources } = JSON.parse((await tfsmith(["explain", "--dir", provider.dir, "--json"])).stdout);
  inputs = resources.flatMap(({ name: resource, attributes }) =>
    attributes
      .filter(({ input }) => input)
      .map((attribute) => {
        const label = `of_${attribute.name.replaceAll(".", "_")}`;
        return {
          ...attribute,
          resource,
          label,
          address: `fleet_${resource}.${label}`,
          path: attribute.name.split("."),
        };
      }),
  );
});

function configuration(isChanged) {
  const resource = { fleet_site: { first: { name: "first" }, second: { name: "second" } } };
  for (const input of inputs) {
    const values = valuesOf(input.resource, input.name);
    resource[`fleet_${input.resource}`] ??= {};
    resource[`fleet_${input.resource}`][input.label] = isChanged(input) ? changed(values, input.path) : values;
  }
  return JSON.stringify({ resource });
}

test.each(CLIS)("%s plans what explain says of every input", async (cli) => {
  const server = await startFakeApi({ objects: OBJECTS });
  onTestFinished(() => server.close());
  const workspace = new Workspace(cli, provider, { endpoint: server.url }).write("terraform {}\n");
  const configure = (isChanged) => workspace.write(configuration(isChanged), "inputs.tf.json");
  await configure(() => false).apply();
  const before = workspace.instances();

  const { errors } = await configure(() => true).plan(undefined, { fails: true });
  const refused = new Set(
    errors.filter(({ text }) => /would replace the object/.test(text)).map(({ address }) => address),
  );
  const plan = await configure(({ address }) => !refused.has(address)).plan();
  server.clearRequests();
  await workspace.apply();

  const seen = {};
  for (const { address, path } of inputs) {
    const { id, name } = before[address].attributes;
    const isWritten = server.writes().some((write) => write.endsWith(`/${id ?? name}`));
    const action = plan.actions[address];
    const onChange = refused.has(address) ? "refuse" : action === "replace" ? action : isWritten ? "update" : "none";
    seen[address] = { onChange, sensitive: isHidden((await plan.change(address)).after_sensitive, path) };
  }
  const said = Object.fromEntries(inputs.map(({ address, onChange, sensitive }) => [address, { onChange, sensitive }]));
  expect(said).toEqual(seen);
  expect(new Set(inputs.map(({ onChange }) => onChange))).toEqual(new Set(["update", "replace", "refuse", "none"]));
});
