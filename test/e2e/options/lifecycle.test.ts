import { beforeAll } from "vitest";
import { buildProvider, type Provider } from "../../support/index.js";
import { settingsOf, specOf } from "../cases/case.js";
import { describeDeclarations, describeLifecycle } from "../cases/lifecycle.js";
import { FIELD_OPTIONS } from "./fields.js";
import { RESOURCE_OPTIONS } from "./resources.js";

const CASES = [...FIELD_OPTIONS, ...RESOURCE_OPTIONS];

let provider: Provider;
beforeAll(async () => {
  provider = await buildProvider({ name: "options", spec: specOf(CASES), config: { resources: settingsOf(CASES) } });
});

describeLifecycle("terraform", () => provider, CASES);
describeDeclarations("terraform", () => provider, CASES);
