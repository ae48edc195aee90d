import { expect, test } from "vitest";
import { find, string, widget } from "./specs.js";

test("OData's annotations are left out, but for the type, which is never read back", () => {
  const fields = { color: string, "@odata.etag": string, "@odata.context": string, "@odata.type": string };
  const resource = widget({ create: fields, update: fields, read: fields });
  expect(resource.attributes.map(({ name }) => name).filter((name) => name.includes("odata"))).toEqual(["odata_type"]);
  expect(find(resource, "odata_type").is).toContain("NeverRead");
});
