import { expect, test } from "vitest";
import { compareVersions, mergeGoMod, mergeGoSum } from "../../src/write/go-module.js";

test.each([
  ["v1.9.0", "v1.10.0"],
  ["v1.0.0-rc.2", "v1.0.0-rc.10"],
  ["v1.0.0-rc.1", "v1.0.0"],
  ["v0.0.0-20240101000000-abc", "v0.0.0-20250101000000-123"],
  ["v2.0.0+incompatible", "v2.0.1+incompatible"],
  ["1.25rc1", "1.25.0"],
  ["v1.2.3", "v1.2.4-0.20240101000000-0123456789ab"],
  ["v1.2.4-0.20240101000000-0123456789ab", "v1.2.4"],
  ["1.25rc2", "1.25rc10"],
  ["1.25", "1.25rc1"],
  ["1.9", "1.25.0"],
  ["HEAD", "v0.0.1"],
])("%s is older than %s", (older, newer) => {
  expect(compareVersions(older, newer)).toBeLessThan(0);
  expect(compareVersions(newer, older)).toBeGreaterThan(0);
});

test("go.mod keeps the user's lines and higher versions", () => {
  const current = [
    "module old // mine",
    "go 1.24",
    "require (",
    "\t// x.org/low v9.0.0",
    "\tx.org/low v1.0.0 // indirect",
    "\tx.org/high v3.0.0",
    ")",
    "exclude (",
    "\tx.org/new v0.9.0",
    ")",
    "replace x.org/high => ../high",
  ];
  const generated =
    "module new\n\ngo 1.25.0\n\nrequire (\n\tx.org/low v1.2.0\n\tx.org/high v2.0.0\n\tx.org/new v1.0.0\n)\n";
  const merged = current.with(0, "module new // mine").with(1, "go 1.25.0").with(4, "\tx.org/low v1.2.0 // indirect");
  expect(mergeGoMod(current.join("\r\n"), generated)).toBe(
    `${merged.join("\n")}\n\nrequire (\n\tx.org/new v1.0.0\n)\n`,
  );
});

test("go.sum is the union, in Go's order", () => {
  expect(mergeGoSum("a v1.10.0/go.mod h\nb v1.0.0 h\n", "a v1.9.0 h\na v1.10.0 h\nb v1.0.0 h\n")).toBe(
    "a v1.9.0 h\na v1.10.0 h\na v1.10.0/go.mod h\nb v1.0.0 h\n",
  );
});
