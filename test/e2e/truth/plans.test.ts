import { beforeAll, expect, onTestFinished, test } from "vitest";
import { buildProvider, CLIS, type Provider, startFakeApi, Workspace } from "../../support/index.js";
import { settingsOf, specOf, tableOf } from "../cases/case.js";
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

test.each(CLIS)(
  "on %s, a create-only value that is overruled fails the create, and never replaces in a loop",
  async (cli) => {
    const disk = CASES.find(({ name }) => name === "disk");
    const server = await startFakeApi(tableOf([{ ...disk, row: { rewrite: (one) => ({ ...one, zone: "west" }) } }]));
    onTestFinished(server.close);
    const workspace = new Workspace(cli, provider, { endpoint: server.url });
    const inZone = (zone: string) => `resource "truth_disk" "it" {\n  zone = "${zone}"\n}\n`;
    const failure = async (zone: string) => (await workspace.apply(inZone(zone), { fails: true })).errors[0].text;
    const methods = () => server.writes().map((write) => write.split(" ")[0]);

    expect(await failure("east")).toMatch(/zone has another value on the server/);
    expect(await failure("east")).toMatch(/was not replaced/);
    expect(await failure("east")).toMatch(/was not replaced/);
    expect(methods()).toEqual(["POST"]);
    expect(await failure("north")).toMatch(/zone has another value on the server/);
    expect(await failure("north")).toMatch(/was not replaced/);
    await workspace.destroy();
    expect(methods()).toEqual(["POST", "DELETE", "POST", "DELETE"]);
  },
);
