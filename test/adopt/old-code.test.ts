// What a project gets, and does not get, for the old code that it is served with and for moved blocks.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { projectOf, required } from "./project.js";
import { API, OLD } from "./store.js";

const OLD_CODE = [{ package: "example.org/shop/old", provider: "New(ctx,version)" }];

async function start() {
  const project = await projectOf(API, { ...OLD, resources: { ...OLD.resources, banner: { text: required() } } });
  const path = (file: string) => join(project.dir, file);
  const read = (file: string) => readFileSync(path(file), "utf8");
  const listed = (field: string) =>
    JSON.parse(`[${new RegExp(`${field}: \\[\\]string\\{([^}]*),`).exec(read("main.go"))?.[1] ?? ""}]`);
  const set = (settings: object) => project.edit((text) => stringify({ ...parse(text), ...settings }));
  return { ...project, path, read, listed, set };
}

test("a project that adopts nothing has neither the mux nor the code for old state", async () => {
  const { dir, read } = await start();
  const files = readdirSync(dir, { recursive: true, encoding: "utf8" }).filter((path) => /\.(go|mod|sum)$/.test(path));
  expect(files).toContain("go.sum");
  expect(files.filter((path) => /runtime.(mux|adopted)\b/.test(path))).toEqual([]);
  expect(files.filter((path) => /terraform-plugin-mux|runtime\/(mux|adopted)"/.test(read(path)))).toEqual([]);
  expect(files.filter((path) => path.endsWith(".go") && read(path).includes("terraform-plugin-sdk"))).toEqual([]);
});

test("takeover moves a type, and the mux comes and goes with the old code", async () => {
  const { adopt, generate, diff, release, path, read, listed, set } = await start();
  await adopt({ version: "1.0.0" });
  await generate();
  expect(read("go.mod")).not.toContain("terraform-plugin-mux");
  const own = "require example.org/shop v1.0.0\n\nreplace example.org/shop => ../shop\n";
  writeFileSync(path("go.mod"), `${read("go.mod")}\n${own}`);

  set({ old_code: OLD_CODE, takeover: { "**": "old_code" } });
  await generate();
  expect(read("go.mod")).toContain(own);
  expect(read("go.mod") + read("go.sum")).toMatch(/terraform-plugin-mux v.*terraform-plugin-mux v/s);
  expect(read("main.go")).toContain("mux.Of(old.New(context.Background(), version))");
  expect([listed("Moved"), listed("Kept")]).toEqual([[], ["banner"]]);
  const hasPage = (page: string) => existsSync(path(`docs/${page}.md`));
  expect(["index", "resources/firewall"].filter(hasPage)).toEqual([]);
  expect((await diff()).changes.filter(({ of, name }) => of === "provider" || name === "firewall")).toEqual([]);
  expect((await release()).recorded).toBe("1.1.0");

  set({ takeover: { "**": "old_code", firewall: "generated", "data.zone_records": "given_up" } });
  await generate();
  expect(listed("Moved")).toEqual(["data.zone_records", "firewall"]);
  expect(hasPage("resources/firewall")).toBe(true);
  await expect(release()).rejects.toThrow("firewall.urn");

  set({ takeover: { firewall: "old_code" } });
  await generate();
  expect(listed("Moved")).toContain("zone_record");
  expect(listed("Moved").filter((name) => ["firewall", "banner"].includes(name))).toEqual([]);

  set({ old_code: undefined, takeover: undefined });
  await generate();
  expect(existsSync(path("internal/runtime/mux/mux.go"))).toBe(false);
  expect(read("go.mod")).toContain(own);
});

test("a type that only has an old one's name stays with the old code", async () => {
  const { generate, listed, set } = await start();
  set({ old_code: OLD_CODE });
  await generate();
  expect(listed("Moved")).toEqual([]);
});

test("a move source is in the declaration, the docs and the changes", async () => {
  const { generate, release, diff, read, set } = await start();
  await release();
  const source = { provider: "acme/dns", type: "dns_entry", id_format: "{name}", attributes: { zone: "domain" } };
  set({ resources: { zone_record: { moved_from: [source] } } });
  await generate();
  expect(read("internal/provider/zone_record_gen.go")).toContain(
    '{Provider: "acme/dns", Type: "dns_entry", ID: "{name}", Attributes: map[string]string{"zone": "domain"}}',
  );
  expect(read("docs/resources/zone_record.md")).toContain("`dns_entry`");
  expect((await release()).bump).toBe("minor");
  set({ resources: undefined });
  expect((await diff()).bump).toBe("major");
});

test("settings that cannot work are errors", async () => {
  const { generate, set, config } = await start();
  const moving = (more: object) => ({
    resources: { zone_record: { moved_from: [{ provider: "acme/dns", type: "dns_entry", ...more }] } },
  });
  const generated = `${config().provider.module}/internal/provider`;
  const cases: [object, RegExp][] = [
    [{ takeover: { firewall: "old_code" } }, /tfsmith.yaml:\d+.*there is no old code/],
    [{ old_code: OLD_CODE, takeover: { "firewall.urn": "old_code" } }, /all of a type/],
    [{ old_code: OLD_CODE, takeover: { image: "generated" } }, /no generated type stands for the old image/],
    [{ old_code: [{ package: generated, provider: "New" }] }, /is generated. Move the old code/],
    [{ old_code: [{ package: "a/b", provider: "New()); panic(1" }] }, /must be a function of that package/],
    [moving({ provider: "dns" }), /must be a provider's source/],
    [moving({ id_format: "{zone}:{nam}" }), /nam in the id_format of dns_entry is no key/],
    [moving({ id_format: "{name}" }), /give the key zone/],
    [moving({ attributes: { domain: "zone" } }), /has no string, number or boolean domain/],
  ];
  for (const [settings, error] of cases) {
    set({ takeover: undefined, old_code: undefined, resources: undefined, ...settings });
    await expect(generate()).rejects.toThrow(error);
  }
});
