// The files that users bring and edit: their encodings, the project's copies of them, and secrets in their URLs.
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { BIN, specOf, workspace } from "./harness.js";

const INIT = "--out p --name acme --yes --no-build";
const GENERATE = "generate --dir p --yes --no-build";
const COPY = "p/tfsmith.spec.json";

async function project() {
  const space = workspace(specOf(["widget"]));
  await space.run(`init api.json ${INIT}`, { reject: true });
  space.put("next.json", specOf(["widget", "gadget"]));
  const edit = (path = COPY) => space.put(path, { ...JSON.parse(space.read(path)), "x-fixed": "by hand" });
  return { ...space, edit };
}

describe("encodings", () => {
  const PRICE = "“5 €”";
  const windows = (text: string) => Buffer.from(text.replaceAll(PRICE, "\x935 \x80\x94"), "latin1");
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

  test.skipIf(process.platform === "win32")("a file, standard input and a pipe give one project", async () => {
    const spec = specOf(["widget"]);
    spec.components.schemas.widget.properties.size.description = `Costs ${PRICE}.`;
    const { root, run, contents } = workspace(spec);
    const init = (source: string, out: string) => `init ${source} --out ${out} --name acme --yes --no-build`;
    writeFileSync(join(root, "windows.json"), windows(JSON.stringify(spec)));
    writeFileSync(join(root, "wide.json"), utf16(JSON.stringify(spec)));
    await run(init("api.json", "plain"));
    await run(init("windows.json", "file"));
    await run(init("-", "stdin"), { input: utf16(JSON.stringify(spec)).swap16() });
    await execa("bash", ["-c", `"$0" "$1" ${init("<(cat wide.json)", "pipe")}`, process.execPath, BIN], { cwd: root });
    expect(contents("plain")["tfsmith.spec.json"]).toContain(PRICE);
    for (const out of ["file", "stdin", "pipe"]) expect(contents(out)).toEqual(contents("plain"));
  });

  test("tfsmith.yaml comes out of an edit whole, and is left alone if it cannot be read", async () => {
    const { root, run, read } = await project();
    const file = join(root, "p/tfsmith.yaml");
    const text = `${read("p/tfsmith.yaml")}# ${PRICE}\n`;
    for (const encode of [windows, utf16]) {
      writeFileSync(file, encode(text.replace("spec: tfsmith.spec.json", "spec: ../api.json")));
      expect((await run(`${GENERATE} --spec api.json`)).exitCode).toBe(0);
      expect(read("p/tfsmith.yaml")).toBe(text);
    }
    const cut = utf16(text).subarray(0, -1);
    writeFileSync(file, cut);
    const refused = await run(`${GENERATE} --spec next.json`);
    expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining("tfsmith.yaml is UTF-16 that")]);
    expect(readFileSync(file)).toEqual(cut);
  });
});

describe("the copy of the spec", () => {
  test("an edit is used, and stops whatever would replace or remove the copy until it is deleted", async () => {
    const { root, run, put, edit, contents, list } = await project();
    edit();
    expect((await run(GENERATE)).exitCode).toBe(0);
    put("next.yaml", stringify(specOf(["widget", "gadget"])));
    put("p/own.json", specOf(["widget"]));
    const before = contents("p");
    for (const spec of ["next.json", "next.yaml", "p/own.json"]) {
      const { exitCode, stderr } = await run(`${GENERATE} --spec ${spec}`);
      expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/edited:\s+tfsmith.spec.json\s.*overlay/s)]);
    }
    expect(contents("p")).toEqual(before);

    rmSync(join(root, COPY));
    expect((await run(`${GENERATE} --spec next.json`)).exitCode).toBe(0);
    expect((await run(`${GENERATE} --spec next.yaml`)).exitCode).toBe(0);
    expect(list("p").filter((name) => name.includes(".spec."))).toEqual(["tfsmith.spec.yaml"]);
  });

  test("a copy that a run saved before it stopped at a question is not taken for edited", async () => {
    const { run, put, list } = workspace(specOf(["widget"], ["record"]));
    expect((await run("init api.json --out p --name acme --no-build")).exitCode).toBe(3);
    await run(GENERATE, { reject: true });
    put("next.json", specOf(["widget", "gadget"], ["record"]));
    expect((await run(`${GENERATE} --spec next.json`)).exitCode).toBe(0);
    expect(list("p").filter((name) => name.includes(".spec."))).toEqual(["tfsmith.spec.json"]);
  });

  test("a copy of which the lock has no hash is set aside, once", async () => {
    const { run, put, read, edit, list } = await project();
    put("p/tfsmith.lock.json", { ...JSON.parse(read("p/tfsmith.lock.json")), copies: undefined });
    edit();
    const edited = read(COPY);
    await run(GENERATE, { reject: true });
    expect((await run(`${GENERATE} --spec next.json`)).stderr).toContain("tfsmith.spec.old-1.json");
    expect([read("p/tfsmith.spec.old-1.json"), read(COPY)]).toEqual([edited, read("next.json")]);
    await run(`${GENERATE} --spec api.json`, { reject: true });
    expect(list("p").filter((name) => name.includes(".old-"))).toHaveLength(1);
  });
});

describe("a secret in an overlay's URL", () => {
  async function serveOverlay() {
    const update = { description: "Counted in dozens." };
    const actions = [{ target: "$.components.schemas.widget.properties.size", update }];
    const server = createServer(({ url = "", headers }, response) => {
      response.statusCode = url.endsWith("=fig-77") || headers.authorization ? 200 : 401;
      response.end(JSON.stringify({ overlay: "1.0.0", info: { title: "Fixes", version: "1" }, actions }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  test("is neither saved nor printed, and the project goes on from a copy", async () => {
    const host = await serveOverlay();
    const { run, put, read, contents, list } = workspace(specOf(["widget"]));
    const first = await run(
      `init api.json --overlay http://${host}/a?t=fig-77 --overlay http://me:fig-77@${host}/b ${INIT}`,
    );
    expect(first.stderr + first.stdout + JSON.stringify(contents("p"))).not.toContain("fig-77");
    expect((await run("generate --dir p --check")).exitCode).toBe(0);
    expect(read("p/docs/resources/widget.md")).toContain("Counted in dozens.");

    await run(`${GENERATE} --overlay http://${host}/a?t=fig-77`, { reject: true });
    expect(list("p").filter((name) => name.includes("overlay"))).toEqual(["tfsmith.overlay-1.json"]);
    put("p/tfsmith.overlay-1.json", read("p/tfsmith.overlay-1.json").replace("dozens", "scores"));
    expect((await run(`${GENERATE} --overlay http://${host}/a?t=fig-77`)).exitCode).toBe(2);
  });

  test("is taken out of tfsmith.yaml, and out of error messages", async () => {
    const host = await serveOverlay();
    const { run, put, read, contents } = await project();
    const config = read("p/tfsmith.yaml");
    for (const line of [
      `overlays: ["http://${host}/a?token=fig-77-old"]`,
      `publish: { spec_url: "htp://me:fig-77@${host}/a?token=fig-77" }`,
      `overlays: ["htp://me:fig-77@${host}/a?token=fig-77"]`,
      `beta_spec: http://me:fig-77@${host}/a?token=fig-77`,
    ]) {
      put("p/tfsmith.yaml", `${config}${line}\n`);
      const { exitCode, stderr } = await run(GENERATE);
      expect([exitCode, stderr]).toEqual([2, expect.not.stringContaining("fig-77")]);
    }
    put("p/tfsmith.yaml", `${config}overlays: ["http://${host}/a?token=fig-77"]\n`);
    expect((await run(GENERATE)).stderr).toContain("revoke the credential");
    expect(JSON.stringify(contents("p"))).not.toContain("fig-77");
    expect((await run("generate --dir p --check")).exitCode).toBe(0);
  });
});

test("--allow-external-refs is kept with the project", async () => {
  const spec = specOf(["widget"]);
  const { root, run, read, put } = workspace(spec);
  put("size.json", { type: "integer" });
  spec.components.schemas.widget.properties.size = { $ref: "../size.json" };
  mkdirSync(join(root, "specs"));
  put("specs/api.json", spec);
  await run(`init specs/api.json ${INIT} --allow-external-refs`, { reject: true });
  expect((await run("generate --dir p --check")).exitCode).toBe(0);

  writeFileSync(join(root, "p/tfsmith.yaml"), read("p/tfsmith.yaml").replace("allow_external_refs: true\n", ""));
  expect((await run(GENERATE)).stderr).toContain("--allow-external-refs");
  expect((await run("generate --dir p --check --allow-external-refs")).exitCode).toBe(0);
  await run(`${GENERATE} --allow-external-refs`, { reject: true });
  expect(read("p/tfsmith.yaml")).toMatch(/^allow_external_refs: true$/m);
});
