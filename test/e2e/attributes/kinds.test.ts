import { beforeAll } from "vitest";
import { buildProvider, CLIS, type Provider } from "../../support/index.js";
import { specOf } from "../cases/case.js";
import { describeDeclarations, describeLifecycle } from "../cases/lifecycle.js";
import { FREE_FORM } from "./free-form.js";
import { NAMES } from "./names.js";
import { SCALARS } from "./scalars.js";
import { STRUCTURES } from "./structures.js";
import { UNIONS } from "./unions.js";

const CASES = [...STRUCTURES, ...UNIONS, ...FREE_FORM, ...SCALARS, ...NAMES];

let provider: Provider;
beforeAll(async () => {
  provider = await buildProvider({ name: "kinds", spec: specOf(CASES) });
});

for (const cli of CLIS) describeLifecycle(cli, () => provider, CASES);
describeDeclarations("terraform", () => provider, CASES);
