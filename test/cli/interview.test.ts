import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { GoBack, generate, init, release } from "../../src/index.js";
import { crud, documentOf } from "../discover/api.js";
import { specOf, workspace } from "./harness.js";
import { CTRL_C, DOWN, ENTER, ESC, terminal, UP } from "./terminal.js";

vi.setConfig({ testTimeout: 180_000 });
const IDENTITY = "--name shop --namespace acme --module github.com/acme/terraform-provider-shop";
const ERASE_LINES = "\u001b[2K\u001b[1A\u001b[2K";
const SPEC = specOf(["widget", "gadget"], ["ledger", "receipt"]);

test("answers that are not the recommended ones are saved, and give the same bytes unattended", async () => {
  const { root, read, run, contents } = workspace(SPEC);
  const { on, exit } = terminal(root, "init --no-build");
  await on("file or URL", `api.json${ENTER}`);
  await on("(acme)", `shop${ENTER}`);
  await on("(local)", `acme${ENTER}`);
  await on("(github.com/acme/terraform-provider-shop)", ENTER);
  await on("4 of 4", "gad");
  await on("All that match (1/1)", " ");
  await on("3 of 4", ENTER);
  await on("Take the rest", `${UP}${UP}${ENTER}`);
  await on(/For: ledger\r[\s\S]*Take the rest/, `${DOWN}${ENTER}`);
  await on(/For: receipt[\s\S]*Take the rest/, ENTER);
  expect(await exit).toBe(0);

  const dir = "terraform-provider-shop";
  const { provider, resources } = parse(read(`${dir}/tfsmith.yaml`));
  const [{ recommended }] = JSON.parse((await run("inspect api.json --json")).stdout).questions;
  expect(provider).toEqual({ name: "shop", namespace: "acme", module: "github.com/acme/terraform-provider-shop" });
  expect(resources).toMatchObject({ gadget: { exclude: true }, receipt: { on_destroy: recommended } });
  expect(["forget", "refuse", "reset"].filter((value) => value !== recommended)).toContain(resources.ledger.on_destroy);

  mkdirSync(join(root, "again"));
  for (const file of ["tfsmith.yaml", "tfsmith.spec.json"]) cpSync(join(root, dir, file), join(root, "again", file));
  expect((await run("generate --dir again --no-build")).exitCode).toBe(0);
  expect(contents("again")).toEqual(contents(dir));
});

test("a login that needs a URL asks for it", async () => {
  const { root, read } = workspace(documentOf(crud("/widgets")));
  const { on, exit } = terminal(root, "init api.json --out p --name shop --namespace acme --module shop --no-build");
  await on(/authenticate[\s\S]*Take the rest/, `${DOWN}${DOWN}${DOWN}${ENTER}`);
  await on("(/oauth/token)", `https://id.test/token${ENTER}`);
  expect(await exit).toBe(0);
  const [first] = parse(read("p/tfsmith.yaml")).provider.auth;
  expect(first).toEqual({ type: "oauth2", token_url: "https://id.test/token" });
});

test.each(["init --out p --no-build", "generate --dir p --no-build"])("%s resumes after Ctrl-C", async (line) => {
  const { root, read, list } = workspace(SPEC);
  const first = terminal(root, "init api.json --out p --name shop --namespace acme --module shop --no-build");
  await first.on("4 of 4", `widget ${ENTER}`);
  await first.on("Take the rest", CTRL_C);
  expect([await first.exit, list("p")]).toEqual([130, ["tfsmith.spec.json", "tfsmith.yaml"]]);

  const second = terminal(root, line, { NO_COLOR: "1" });
  await second.on("Take the rest", `${UP}${ENTER}`);
  expect(await second.exit).toBe(0);
  expect(parse(read("p/tfsmith.yaml")).resources).toMatchObject({ widget: { exclude: true }, ledger: {}, receipt: {} });
  const colours = (output) => output.split("\u001b").filter((code) => /^\[3\dm/.test(code));
  expect([colours(first.output()).length > 0, colours(second.output())]).toEqual([true, []]);
});

test("after Ctrl-C, the same command offers the name that was given, and another spec does not", async () => {
  const { root, put, list } = workspace(SPEC);
  const first = terminal(root, "init api.json --no-build");
  await first.on("(acme)", `shop${ENTER}`);
  await first.on("(local)", CTRL_C);
  expect(await first.exit).toBe(130);

  put("other.json", specOf(["gear"]));
  await terminal(root, "init other.json --no-build").on("(acme)", CTRL_C);
  const second = terminal(root, "init api.json --no-build");
  await second.on("(shop)", ENTER);
  await second.on("Taking up the answers", "");
  expect(list()).toEqual(["api.json", "other.json", "terraform-provider-shop"]);
});

test("a prompt that Esc leaves is taken off the screen", async () => {
  const { root } = workspace(SPEC);
  const { on, output } = terminal(root, "init api.json --name shop --namespace acme --no-build");
  const isErasedBy = async (prompt: string, earlier: string) => {
    await on(prompt, "");
    const start = output().length;
    await on("", ESC);
    await on(earlier, "");
    expect(output().slice(start).split(earlier)[0]).toContain(ERASE_LINES);
  };
  await on("Go module", ENTER);
  await on("4 of 4", ENTER);
  await isErasedBy("Take the rest", "Resources to generate");
  await isErasedBy("", "Go module");
});

test("verbs that would share a name are offered under their parents' names", async () => {
  const verbs = {
    rule_restart: "POST /widgets/{id}/rules/{rule}/restart",
    widget_rule_reset: "POST /widgets/{id}/rules/{rule}/reset",
    gadget_rule_reset: "POST /gadgets/{id}/rules/{rule}/reset",
    rule_reset: "POST /rules/{rule}/reset",
    gadget_restart: "POST /gadgets/{id}/restart",
    gadget_restart_v2: "POST /v2/gadgets/{id}/restart",
  };
  const spec = specOf(["widget", "gadget"]);
  Object.assign(spec.paths, documentOf(Object.fromEntries(Object.values(verbs).map((id) => [id, {}]))).paths);
  const { root, read } = workspace(spec);
  const { on, exit } = terminal(root, "init api.json --out p --name shop --namespace acme --module shop --no-build");
  await on("2 of 2", ENTER);
  await on("Verbs to offer", ` ${ENTER}`);
  expect(await exit).toBe(0);
  expect(parse(read("p/tfsmith.yaml")).actions).toEqual(verbs);
});

test("what a project has only on request is offered unticked", async () => {
  const spec = specOf(["widget"]);
  const gives = { type: "object", properties: { total: { type: "integer" } } };
  const star = Object.fromEntries(
    ["PUT", "GET", "DELETE"].map((method) => [`${method} /widgets/{id}/star`, { status: 204 }]),
  );
  Object.assign(spec.paths, documentOf({ "GET /usage": { gives }, "GET /balance": { gives }, ...star }).paths);
  const { root, read } = workspace(spec);
  const { on, exit } = terminal(root, "init api.json --out p --name shop --namespace acme --module shop --no-build");
  await on("1 of 2", "star ");
  await on("2 of 2", ENTER);
  await on(/Other reads.*0 of 2/, "usage ");
  await on("1 of 2", ENTER);
  expect(await exit).toBe(0);
  const { reads, resources, data_sources } = parse(read("p/tfsmith.yaml"));
  expect([reads, resources, data_sources]).toEqual([
    "related",
    { widget_star: { exclude: false } },
    { usage: { exclude: false } },
  ]);
});

test("inspect fits the screen of a terminal, unless the whole report is asked for", async () => {
  const { root } = workspace(SPEC);
  const [short, full] = [terminal(root, "inspect api.json"), terminal(root, "inspect api.json --full")];
  expect([await short.exit, await full.exit]).toEqual([0, 0]);
  expect(short.output().split("\n").length).toBeLessThan(24);
  expect(short.output()).toMatch(/2 {2}with no delete, so a destroy fails: ledger, receipt[\s\S]*--full/);
  expect(full.output()).toMatch(/DELETE \/widgets/);
});

test("with CI set, a terminal is never asked", async () => {
  const { root } = workspace(SPEC);
  const { exit, output } = terminal(root, "init api.json --no-build", { CI: "true" });
  expect(await exit, output()).toBe(3);
});

test("Esc goes back through every kind of question, and what was taken back leaves no trace", async () => {
  const { root, list, contents } = workspace(SPEC);
  const { on, exit } = terminal(root, "init api.json --no-build");
  await on("(acme)", `shpo${ENTER}`);
  await on("(local)", `acme${ENTER}`);
  await on("(github.com/acme/terraform-provider-shpo)", ENTER);
  await on("4 of 4", `gadget ${ENTER}`);
  await on("Take the rest", `${UP}${UP}${ENTER}`);
  await on(/For: ledger\r[\s\S]*Take the rest/, `${DOWN}${ENTER}`);
  await on(/For: receipt[\s\S]*Take the rest/, ESC);
  await on(/For: ledger\r[\s\S]*Take the rest/, ESC);
  await on("3 of 4", "widget ");
  await on("2 of 4", ESC);
  await on("esc go back", ESC);
  await on("Go module: [esc goes back]", ESC);
  await on("(acme)", ESC);
  await on("(shpo)", `shop${ENTER}`);
  await on("(acme)", ENTER);
  await on("(github.com/acme/terraform-provider-shop)", ENTER);
  await on("2 of 4", `gadget ${ENTER}`);
  await on("Take the rest", ENTER);
  expect([await exit, list()]).toEqual([0, ["api.json", "terraform-provider-shop"]]);

  const straight = terminal(root, `init api.json --out p ${IDENTITY} --no-build`);
  await straight.on("4 of 4", `widget ${ENTER}`);
  await straight.on("Take the rest", ENTER);
  expect(await straight.exit).toBe(0);
  expect(contents("terraform-provider-shop")).toEqual(contents("p"));
});

test("Ctrl-C in a checklist keeps the ticks, and the next run shows them", async () => {
  const spec = specOf(["widget", "gadget"]);
  const gives = { type: "object", properties: { total: { type: "integer" } } };
  const others = { "GET /usage": { gives }, "GET /balance": { gives }, "POST /widgets/{id}/restart": {} };
  Object.assign(spec.paths, documentOf(others).paths);
  const { root, read } = workspace(spec);
  const interview = async (out: string, steps: [string, string][]) => {
    const { on, exit } = terminal(root, `init api.json --out ${out} ${IDENTITY} --no-build`);
    for (const [text, keys] of steps) await on(new RegExp(text), keys);
    return exit;
  };
  const stopped = async (...steps: [string, string][]) => expect(await interview("p", steps)).toBe(130);
  await stopped(["2 of 2", " "], ["0 of 2", CTRL_C]);
  await stopped(["Resources.*0 of 2", `widget ${ENTER}`], ["Other reads.*0 of 2", "usage "], ["1 of 2", CTRL_C]);
  await stopped(["Other reads.*1 of 2", ENTER], ["Verbs.*0 of 1", " "], ["1 of 1", CTRL_C]);
  expect(await interview("p", [["Verbs.*1 of 1", ENTER]])).toBe(0);

  await interview("straight", [
    ["2 of 2", `gadget ${ENTER}`],
    ["Other reads", `usage ${ENTER}`],
    ["Verbs", ` ${ENTER}`],
  ]);
  expect(read("p/tfsmith.yaml")).toBe(read("straight/tfsmith.yaml"));
  expect(parse(read("p/tfsmith.yaml")).resources).toEqual({ gadget: { exclude: true } });
});

test("a question about a rename can be gone back to", async () => {
  const { root, put } = workspace(specOf(["widget", "gadget"]));
  const [dir, spec] = [join(root, "p"), join(root, "api.json")];
  await init({ spec, out: dir, yes: true, build: false });
  await release({ dir });
  put("api.json", JSON.stringify(specOf(["widget", "gadget"])).replaceAll('"size"', '"sizes"'));
  const asked: [string, boolean][] = [];
  const question = async ({ id, choices }, { canGoBack }) => {
    if (asked.push([id, canGoBack]) === 2) throw new GoBack();
    return choices[0];
  };
  await generate({ dir, spec, build: false, interviewer: { question } });
  const [first, second] = asked;
  expect([asked, first[1], second[1]]).toEqual([[first, second, first, second], false, true]);
});
