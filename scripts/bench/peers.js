import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { inspect } from "../../dist/index.js";
import { cacheFolder, fillOnce } from "../../dist/tools.js";
import { freshFolder, init, race, seconds, timed, timedNode, times } from "./measure.js";

const OPENAPI_GENERATOR = "7.27.0";

/** Installs a peer into the cache, once. */
async function installed(name, ...commands) {
  const folder = join(cacheFolder(), "peers", name);
  await fillOnce(folder, async () => {
    mkdirSync(folder, { recursive: true });
    for (const [command, ...args] of commands)
      await execa(command, args, { cwd: folder, env: { GOBIN: folder }, stdin: "ignore" });
  });
  return folder;
}

/** One run is enough, as these are far apart. */
async function* against(title, { spec, scratch }, prepare) {
  try {
    const [own, peer] = await race(1, [() => init(spec, scratch), await prepare()]);
    yield { holds: own.time < peer.time, text: `${title} ${seconds(peer.time)}, tfsmith ${seconds(own.time)}` };
  } catch (error) {
    yield {
      text: `${title} was not measured: ${(error.stderr || error.message).trim().split("\n").at(-1).slice(0, 300)}`,
    };
  }
}

export const ROWS = {
  async *generate({ spec, scratch, runs }) {
    const folder = await installed("openapi-typescript-7.13", [
      "npm",
      "install",
      "--prefix",
      ".",
      "openapi-typescript@7.13",
    ]);
    const cli = join(folder, "node_modules", "openapi-typescript", "bin", "cli.js");
    // The ratio lies near its goal, so it takes more runs to tell on a noisy machine.
    const [own, peer] = await race(runs * 3, [
      () => init(spec, scratch),
      () => timedNode([cli, spec, "-o", join(scratch, "types.ts")]),
    ]);
    yield {
      holds: own.time <= peer.time / 2 && own.memory < 400,
      text: `init ${seconds(own.time)} and ${own.memory} MB (goal: 400 MB), ${times(own.time, peer.time)} the ${seconds(peer.time)} of openapi-typescript (goal: 0.5x)`,
    };
  },

  hashicorp: (run) =>
    against("HashiCorp's pair", run, async () => {
      const module = (name, version) => [
        "go",
        "install",
        `github.com/hashicorp/terraform-plugin-codegen-${name}/cmd/tfplugingen-${name}@${version}`,
      ];
      const folder = await installed("tfplugingen", module("openapi", "v0.3.0"), module("framework", "v0.4.1"));
      const call = (operation) => ({ method: operation.split(" ")[0], path: operation.split(" ")[1] });
      const steps = (resource) =>
        ["create", "read", "update", "delete"].flatMap((step) =>
          resource[step] ? [[step, call(resource[step])]] : [],
        );
      const readable = (await inspect(run.spec)).resources.filter(({ read }) => read);
      const resources = Object.fromEntries(readable.map((one) => [one.name, Object.fromEntries(steps(one))]));
      const [config, schema] = ["config.yml", "schema.json"].map((name) => join(run.scratch, name));
      writeFileSync(config, JSON.stringify({ provider: { name: "bench" }, resources }));
      return async () => {
        const first = await timed(join(folder, "tfplugingen-openapi"), [
          "generate",
          "--config",
          config,
          "--output",
          schema,
          run.spec,
        ]);
        const args = ["generate", "resources", "--input", schema, "--output", freshFolder(run.scratch)];
        // It gives up on some schemas. The time until then is less than it would need.
        const second = await timed(join(folder, "tfplugingen-framework"), args, { reject: false });
        return { time: first.time + second.time };
      };
    }),

  "openapi-gen": (run) =>
    against("OpenAPI Generator's terraform-provider", run, async () => {
      const artifact = `-Dartifact=org.openapitools:openapi-generator-cli:${OPENAPI_GENERATOR}`;
      const folder = await installed(`openapi-generator-${OPENAPI_GENERATOR}`, [
        "mvn",
        "-q",
        "dependency:copy",
        artifact,
        "-DoutputDirectory=.",
      ]);
      const jar = join(folder, `openapi-generator-cli-${OPENAPI_GENERATOR}.jar`);
      const args = ["-jar", jar, "generate", "-g", "terraform-provider", "--skip-validate-spec", "-i", run.spec];
      return () => timed("java", [...args, "-o", freshFolder(run.scratch)]);
    }),
};
