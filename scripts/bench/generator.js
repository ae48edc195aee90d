import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import SwaggerParser from "@apidevtools/swagger-parser";
import { CLI } from "../setup/checkout.js";
import { init, median, race, seconds, timed, times } from "./measure.js";

/** A spec with its paths repeated under other first segments, so that each copy is objects of its own. */
async function multiplied(spec, count, file) {
  const document = await SwaggerParser.bundle(spec, { resolve: { http: false } });
  // Prose and examples are dropped from both sizes, which keeps ten copies of a large spec under the size limit.
  const isProse = (key, value) =>
    (["description", "summary"].includes(key) && typeof value === "string") || key === "examples";
  const copies = Array.from({ length: count }, (_, at) =>
    Object.entries(document.paths).map(([path, item]) => [
      at ? path.replace(/^\/([^/{]*)/, `/${"bcdefghij"[at - 1]}x$1`) : path,
      item,
    ]),
  );
  writeFileSync(
    file,
    JSON.stringify({ ...document, paths: Object.fromEntries(copies.flat()) }, (key, value) =>
      isProse(key, value) ? undefined : value,
    ),
  );
  return file;
}

const resourcesIn = (dir) => readdirSync(join(dir, "docs", "resources")).length;

export const ROWS = {
  async *help({ runs }) {
    const [bare, help] = await race(
      runs * 4,
      [
        ["-e", ""],
        [CLI, "--help"],
      ].map((args) => () => timed(process.execPath, args)),
    );
    const text = `--help ${Math.round(help.time * 1000)} ms, ${times(help.time, bare.time)} a bare node start (goal: 2x)`;
    yield { holds: help.time <= 2 * bare.time, text };
  },

  async *lines({ spec, scratch }) {
    const folder = join((await init(spec, scratch)).dir, "internal", "provider");
    const texts = readdirSync(folder).flatMap((name) =>
      name.endsWith("_gen.go") ? readFileSync(join(folder, name), "utf8") : [],
    );
    const lines = median(
      texts.filter((text) => text.includes("= &api.Resource{")).map((text) => text.split("\n").length - 1),
    );
    yield { holds: lines <= 100, text: `a median of ${lines} lines of Go for an object and its lists (goal: 100)` };
  },

  async *scale({ spec, scratch, runs }) {
    const files = [
      await multiplied(spec, 1, join(scratch, "one.json")),
      await multiplied(spec, 10, join(scratch, "ten.json")),
    ];
    const counts = [];
    const run = (file, at) => async () => {
      const made = await init(file, scratch);
      counts[at] = resourcesIn(made.dir);
      return made;
    };
    const [one, ten] = await race(Math.min(runs, 3), files.map(run));
    yield {
      holds: ten.time <= 12 * one.time && ten.memory <= 10 * one.memory,
      text: `ten times the paths (${counts.join(" to ")} resources): ${seconds(ten.time)}, ${times(ten.time, one.time)} the time (goal: 12x); ${ten.memory} MB, ${times(ten.memory, one.memory)} the memory (goal: 10x)`,
    };
  },
};
