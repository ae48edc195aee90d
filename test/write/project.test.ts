import { spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { planProject, readLock, recoverProject, writeProject } from "../../src/write/index.js";

const fault = vi.hoisted(() => ({ call: "", after: 0 }));
vi.mock("node:fs", async (original) => {
  const real = await original<typeof fs>();
  const failing =
    (call) =>
    (...args) => {
      if (fault.call === call && fault.after-- <= 0) {
        throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC", syscall: call });
      }
      return real[call](...args);
    };
  return { ...real, writeFileSync: failing("writeFileSync"), renameSync: failing("renameSync") };
});

let root: string;
let dir: string;
beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), "tfsmith-write-"));
  dir = join(root, "project");
});
afterEach(() => {
  fault.call = "";
  fs.rmSync(root, { recursive: true });
});

const names = { resources: { "POST /a": "a" }, dataSources: {}, attributes: {}, keys: {}, answered: [] };
const owned = (owner, files) => Object.entries(files).map(([path, content]) => ({ path, content, owner }));
const write = async (generated, users = {}) => {
  const wanted = { files: [...owned("tfsmith", generated), ...owned("user", users)], names };
  const changes = await writeProject(dir, () => planProject(dir, wanted, readLock(dir)));
  return changes.map(({ path }) => path).filter((path) => path !== "tfsmith.lock.json");
};
const read = (path) => fs.readFileSync(join(dir, path), "utf8");
const put = (path, text) => fs.writeFileSync(join(dir, path), text);
const listing = () => fs.readdirSync(dir, { recursive: true }).sort();
const editLock = (edit) => put("tfsmith.lock.json", JSON.stringify(edit(JSON.parse(read("tfsmith.lock.json")))));

test("rewrites what changed, removes what is obsolete and keeps the user's", async () => {
  await write({ "a.go": "a", "b.go": "b", "old/deep/c.go": "c", "docs/d.md": "d" }, { "README.md": "first" });
  put("README.md", "mine");
  put("docs/mine.md", "mine");
  expect(await write({ "a.go": "a", "b.go": "B" }, { "README.md": "second" })).toEqual([
    "b.go",
    "docs/d.md",
    "old/deep/c.go",
  ]);
  expect(listing()).toEqual(["README.md", "a.go", "b.go", "docs", join("docs", "mine.md"), "tfsmith.lock.json"]);
  expect([read("README.md"), read("b.go")]).toEqual(["mine", "B"]);
  expect(readLock(dir)?.names).toEqual(names);
});

test("a deleted file comes back only if it is generated", async () => {
  await write({ "a.go": "a" }, { "README.md": "r" });
  fs.rmSync(join(dir, "a.go"));
  fs.rmSync(join(dir, "README.md"));
  expect(await write({ "a.go": "a" }, { "README.md": "r" })).toEqual(["a.go"]);
});

test("changed line ends are no edit", async () => {
  await write({ "a.go": "1\n2\n" });
  for (const path of ["a.go", "tfsmith.lock.json"]) put(path, read(path).replaceAll("\n", "\r\n"));
  expect(await write({ "a.go": "1\n2\n" })).toEqual([]);
  expect(read("tfsmith.lock.json")).toContain("\r\n");
  expect(await write({ "a.go": "3\n" })).toEqual(["a.go"]);
});

test.each([
  ["an edited file", "a.go", { "a.go": "a", "b.go": "B" }, /edited:\n {2}a\.go\n.*tfsmith\.yaml/],
  ["an edited file that is obsolete", "a.go", { "b.go": "B" }, /edited:\n {2}a\.go/],
  ["the user's file at a new path", "c.go", { "a.go": "a", "b.go": "B", "c.go": "c" }, /their place:\n {2}c\.go/],
])("stops at %s", async (_, path, next, message) => {
  await write({ "a.go": "a", "b.go": "b" });
  put(path, "mine");
  await expect(write(next)).rejects.toThrow(message);
  expect([read(path), read("b.go")]).toEqual(["mine", "b"]);
});

test("the user's requirements outlive an upgrade", async () => {
  const goMod = (version) => `module m\n\ngo 1.25.0\n\nrequire (\n\texample.com/a ${version}\n)\n`;
  await write({ "go.mod": goMod("v1.0.0"), "go.sum": "example.com/a v1.0.0 h1:a\n" });
  put("go.mod", `${read("go.mod")}\nrequire example.com/mine v2.0.0\n`);
  put("go.sum", `${read("go.sum")}example.com/mine v2.0.0 h1:m\n`);
  const next = { "go.mod": goMod("v1.1.0"), "go.sum": "example.com/a v1.1.0 h1:b\n" };
  await write(next);
  expect(read("go.mod")).toBe(`${goMod("v1.1.0")}\nrequire example.com/mine v2.0.0\n`);
  expect(read("go.sum")).toMatch(/a v1\.1\.0 h1:b\nexample.com\/mine v2/);
  expect(await write(next)).toEqual([]);
});

test.each(["../victim", "/victim", "a/../../victim", "..\\victim", "C:victim", ".git/config"])(
  "refuses a lock that owns %s",
  async (path) => {
    await write({ "a.go": "a" });
    fs.writeFileSync(join(root, "victim"), "a");
    editLock((lock) => ({ ...lock, files: { [path]: lock.files["a.go"] } }));
    await expect(write({ "a.go": "a" })).rejects.toThrow("not a path inside the project");
    expect(fs.existsSync(join(root, "victim"))).toBe(true);
  },
);

test("follows no link out of the project", async () => {
  await write({ "docs/a.md": "a" });
  fs.renameSync(join(dir, "docs"), join(root, "outside"));
  fs.symlinkSync(join(root, "outside"), join(dir, "docs"));
  await expect(write({})).rejects.toThrow("leaves the project");
  expect(fs.readdirSync(join(root, "outside"))).toEqual(["a.md"]);
});

test("refuses a journal that leaves the project", async () => {
  fs.mkdirSync(join(dir, ".tfsmith-run/stage"), { recursive: true });
  put(".tfsmith-run/stage/0", "x");
  put(".tfsmith-run/journal.json", JSON.stringify([{ path: "../victim", remove: false }]));
  await expect(recoverProject(dir)).rejects.toThrow("not the record of an interrupted run");
  expect(fs.readdirSync(root)).toEqual(["project"]);
});

test("refuses a newer lock, with advice", async () => {
  await write({ "a.go": "a" });
  editLock(() => ({ version: 3, tfsmith: "9.0.0" }));
  await expect(write({ "a.go": "b" })).rejects.toThrow(/tfsmith 9\.0\.0.*Upgrade tfsmith/);
});

test.each([0, 1, 2, 3, 4])("a disk that is full after %i writes changes nothing", async (after) => {
  await write({ "a.go": "a", "gone.go": "g" });
  const before = listing();
  Object.assign(fault, { call: "writeFileSync", after });
  await expect(write({ "a.go": "A", "new/b.go": "b" })).rejects.toThrow(/no space left.*\nNothing was changed/);
  expect([listing(), read("a.go")]).toEqual([before, "a"]);
});

test("a new project that cannot be written leaves no folder", async () => {
  Object.assign(fault, { call: "writeFileSync", after: 2 });
  await expect(write({ "a.go": "a", "b.go": "b" })).rejects.toThrow("no space left");
  expect(fs.readdirSync(root)).toEqual([]);
});

test("a file that is rewritten keeps its mode", async () => {
  await write({ "docs/a.md": "a" });
  fs.chmodSync(join(dir, "docs/a.md"), 0o700);
  await write({ "docs/a.md": "é" });
  expect([read("docs/a.md"), fs.statSync(join(dir, "docs/a.md")).mode & 0o777]).toEqual(["é", 0o700]);
});

test("a name that the disk refuses changes nothing, and the cause is named", async () => {
  await write({ "a.go": "a" });
  const before = listing();
  await expect(write({ "a.go": "A", [`new/${"x".repeat(300)}`]: "" })).rejects.toThrow(/too long.*\nNothing was/);
  expect([listing(), read("a.go")]).toEqual([before, "a"]);
});

test("rolling forward spares what the user wrote in between", async () => {
  await write({ "a.go": "a", "b.go": "b", "c.go": "c" });
  Object.assign(fault, { call: "renameSync", after: 2 });
  await expect(write({ "a.go": "A", "b.go": "B", "c.go": "C" })).rejects.toThrow("it will finish");
  fault.call = "";
  put("b.go", "mine");
  await recoverProject(dir);
  expect(["a.go", "b.go", "c.go"].map(read)).toEqual(["A", "mine", "C"]);
});

test("waits for a living run's claim, and not for a dead one's", async () => {
  let own = "";
  await writeProject(dir, () => {
    [own] = fs.readdirSync(join(dir, ".tfsmith-run"));
    return { changes: [], conflicts: [] };
  });
  const other = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  fs.mkdirSync(join(dir, ".tfsmith-run"), { recursive: true });
  for (const pid of [other.pid, spawnSync(process.execPath, ["-e", ""]).pid]) {
    put(`.tfsmith-run/${own.replace(`-${process.pid}-`, `-${pid}-`)}`, "");
  }
  const writing = write({ "a.go": "a" });
  await new Promise((resolve) => setTimeout(resolve, 300));
  const wroteEarly = fs.existsSync(join(dir, "a.go"));
  other.stdin.end();
  await writing;
  expect([wroteEarly, listing()]).toEqual([false, ["a.go", "tfsmith.lock.json"]]);
});
