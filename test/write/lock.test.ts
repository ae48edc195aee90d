// The locks in specs/ are of format 1, as tfsmith wrote them at commit 79eeb1d.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { lockText, readLock } from "../../src/write/index.js";

test.each(["marina", "uptime", "mailroom", "flags"])("the lock of %s is read whole", (name) => {
  const dir = fileURLToPath(new URL(`specs/${name}`, import.meta.url));
  const stored = JSON.parse(readFileSync(`${dir}/tfsmith.lock.json`, "utf8"));
  expect(JSON.parse(lockText(readLock(dir)))).toEqual({ ...stored, tfsmith: expect.any(String) });
});
