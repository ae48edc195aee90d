import { beforeAll } from "vitest";
import { buildProvider, CLIS, type Provider } from "../../support/index.js";
import { settingsOf, specOf } from "../cases/case.js";
import { describeDeclarations, describeLifecycle } from "../cases/lifecycle.js";
import { ANSWERS } from "./answers.js";
import { UPDATES } from "./updates.js";

const CASES = [...ANSWERS, ...UPDATES];

let provider: Provider;
beforeAll(async () => {
  provider = await buildProvider({ name: "truth", spec: specOf(CASES), config: { resources: settingsOf(CASES) } });
});

for (const cli of CLIS) describeLifecycle(cli, () => provider, CASES);
describeDeclarations("tofu", () => provider, CASES);
