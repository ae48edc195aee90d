import { expect, test } from "vitest";
import { nameAttributes } from "../../src/model/attributes/naming.js";
import { blankAttribute } from "../../src/model/attributes/walk.js";

test("a key and a field that share an id keep their names from one run to the next", () => {
  const run = (given) => {
    const walk = { settings: new Map(), remarks: [], section: "resources", configured: { key: "bucket" } };
    const pair = ["Output", "Required"].map((role) => blankAttribute("zone", ["zone"], ["zone"], [role]));
    const kept = nameAttributes(walk, pair, { given, reserved: new Set() });
    return { kept, names: pair.map(({ name }) => name) };
  };
  const first = run(new Map());
  expect(first.names).toEqual(["zone_2", "zone"]);
  expect(run(first.kept)).toEqual(first);
});
