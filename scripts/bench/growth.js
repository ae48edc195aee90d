// How the generator's work grows with a spec that is made to strain it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { init, race, seconds, times } from "./measure.js";

const text = { type: "string" };
const numbered = (count, letter, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${letter}${at}`, make(at)]));
const allRequired = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

/** Writes the spec of one object that requires `field`. */
function specWith(file, field, schemas = {}) {
  const sent = allRequired({ name: text, field });
  const thing = { ...sent, properties: { ...sent.properties, id: { ...text, readOnly: true } } };
  const body = { description: "", content: { "application/json": { schema: { $ref: "#/components/schemas/Thing" } } } };
  const write = { requestBody: body, responses: { 200: body } };
  const paths = {
    "/things": { post: write },
    "/things/{id}": {
      parameters: [{ name: "id", in: "path", required: true, schema: text }],
      get: { responses: { 200: body } },
      put: write,
      delete: { responses: { 204: { description: "" } } },
    },
  };
  const components = { schemas: { Thing: thing, ...schemas } };
  writeFileSync(file, JSON.stringify({ openapi: "3.0.3", info: { title: "Things", version: "1" }, paths, components }));
  return file;
}

/** Runs `init` on a spec of each size. Growth is near linear if the CPU time grows by no more than the spec does. */
async function growth({ scratch, runs }, [small, large], unit, specOf) {
  const files = [small, large].map((size) => specOf(join(scratch, `growth-${size}.json`), size));
  const [few, many] = await race(
    runs,
    files.map((file) => () => init(file, scratch)),
  );
  return {
    holds: many.cpu <= (large / small) * few.cpu && many.cpu <= 10 && many.memory <= 1024,
    text: `${large} ${unit}: ${seconds(many.cpu)} of CPU and ${many.memory} MB, ${times(many.cpu, few.cpu)} the CPU of ${small} (goal: ${large / small}x, 10 s and 1 GB)`,
  };
}

export const ROWS = {
  async *fanout(options) {
    const level = (at) => ({ $ref: `#/components/schemas/L${at}` });
    yield await growth(options, [3, 12], "levels of ten required objects", (file, depth) =>
      specWith(file, level(0), {
        ...numbered(depth, "L", (at) => allRequired(numbered(10, "p", () => level(at + 1)))),
        [`L${depth}`]: text,
      }),
    );
  },

  async *enum(options) {
    yield await growth(options, [3000, 30_000], "values in an enum", (file, length) =>
      specWith(file, { ...text, enum: Array.from({ length }, (_, at) => `value-${at}`) }),
    );
  },
};
