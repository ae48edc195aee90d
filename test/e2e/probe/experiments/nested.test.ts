import { expect, test } from "vitest";
import { crud, documentOf, integer, list, object, string } from "../../../discover/api.js";
import type { Handler, Json } from "../../../support/index.js";
import { row, useLab } from "./lab.js";

const collection = (name: string, fields: object, ...required: string[]) =>
  crud(
    `/${name}s`,
    "id",
    object({ id: integer, name: string, ...fields }),
    object({ name: string, ...fields }, "name", ...required),
  );
const labels = { type: "object", additionalProperties: string };
const plan = object({
  note: string,
  quota: labels,
  stages: list(object({ title: string, toolName: string, pace: string }, "title")),
});
const shelf = object({ label: string, aisle: string, pin: string, depth: integer, code: string }, "label", "aisle");

/** Each fault of a plan, as the steps to it and the words about it. */
function faultsOf({ plan }: Json): [(string | number)[], string][] {
  const [stage] = plan?.stages ?? [];
  if (!stage) return [[["plan", "stages"], "is required"]];
  return [
    ...(stage.toolName ? [] : [[["plan", "stages", 0, "toolName"], "is required"]]),
    ...(stage.pace === "brisk" ? [] : [[["plan", "stages", 0, "pace"], 'must be one of "brisk"']]),
    ...(plan.quota?.crates ? [] : [[["plan", "quota", "crates"], "is required"]]),
  ] as [(string | number)[], string][];
}
const dotted = (steps: (string | number)[]) => steps.join(".").replace(/\.(\d+)/g, "[$1]");
const WORDINGS: Record<string, (faults: ReturnType<typeof faultsOf>) => Json> = {
  sentence: (faults) => ({ message: faults.map(([at, words]) => `${dotted(at)}: ${words}`).join(", ") }),
  pointer: (faults) => ({
    errors: faults.map(([at, detail]) => ({ source: { pointer: `/${at.join("/")}` }, detail })),
  }),
  cause: (faults) => ({ details: { causes: faults.map(([at, message]) => ({ field: dotted(at), message })) } }),
  location: (faults) => ({
    problems: faults.map(([at, msg]) => ({ loc: ["body", ...at], msg, input: { name: "x" } })),
  }),
  form: (faults) => ({ errors: Object.fromEntries(faults.map(([at, words]) => [at.join("."), [words]])) }),
};
const refusing =
  (word: (typeof WORDINGS)[string]): Handler =>
  (request, next) => {
    const faults = faultsOf(request.body);
    return faults.length > 0 ? { status: 422, body: word(faults) } : next();
  };
const styles = Object.keys(WORDINGS);

const lab = useLab(
  documentOf({
    ...Object.assign({}, ...styles.map((style) => collection(style, { plan }))),
    ...collection("rack", { shelf }, "shelf"),
    ...collection("cabinet", { shelf }, "shelf"),
    ...collection("chest", { shelf }, "shelf"),
    ...collection("meter", { level: integer, priority: integer, limit: integer }),
    ...collection("locker", { shelf }, "shelf"),
    ...collection("survey", { plan, mode: { ...string, enum: ["quick"] }, scale: { ...string, enum: ["fine"] } }),
  }),
  {
    objects: [
      ...styles.map((style) => row(style)),
      row("rack", {
        createOnly: ["shelf.aisle"],
        hidden: ["shelf.code"],
        rewrite: (rack) => ({ ...rack, shelf: { depth: 40, ...rack.shelf } }),
      }),
      row("cabinet"),
      row("locker"),
      row("chest"),
      row("survey"),
      row("meter", {
        rewrite(meter, { previous }) {
          if (previous && meter.level) setTimeout(() => Object.assign(previous, { level: 0 }), 800);
          return { ...meter, priority: previous && meter.priority !== previous.priority ? 1 : (meter.priority ?? 7) };
        },
      }),
    ],
    routes: {
      ...Object.fromEntries(styles.map((style) => [`POST /${style}s`, refusing(WORDINGS[style] as never)])),
      // Its first refusal seems to be about the plan, and is not.
      "POST /surveys": ({ body }, next) => {
        if (body.plan) return { status: 400, body: { message: "unreadable body" } };
        return body.mode && body.scale ? next() : { status: 409, body: { message: "duplicate plan" } };
      },
      // It does not say which field it minds.
      "PATCH /cabinets/{id}": ({ body, params }, next) =>
        body.shelf && body.shelf.aisle !== lab.fake.objects("cabinet").one(params).shelf.aisle
          ? { status: 400, body: { message: "bad request" } }
          : next(),
      "PATCH /chests/{id}": ({ body, params }, next) =>
        body.shelf && body.shelf.aisle !== lab.fake.objects("chest").one(params).shelf.aisle
          ? { status: 422, body: { message: "shelf.aisle: cannot be changed while the chest is empty" } }
          : next(),
      // It may shrink, but not grow.
      "PATCH /lockers/{id}": ({ body, params }, next) =>
        body.shelf?.depth > (lab.fake.objects("locker").one(params).shelf.depth ?? 1)
          ? { status: 422, body: { message: "shelf.depth: cannot be changed to more" } }
          : next(),
      "GET /lockers/{id}": async (_, next) => {
        const answer = await next();
        return answer.body?.shelf ? { body: { ...answer.body, shelf: { depth: 1, ...answer.body.shelf } } } : answer;
      },
    },
  },
);

test.each(styles)("a create is mended below the top level, from a refusal in the form of a %s", async (style) => {
  const { status, changes, requests } = await lab.run(style);
  expect(status).toBe("passed");
  const stages = [{ title: "{prefix}a", tool_name: "{prefix}a", pace: "brisk" }];
  expect(changes).toContainEqual({ tests: { values: { plan: { stages, quota: { crates: "{prefix}a" } } } } });
  expect(requests).toBeLessThan(40);
});

test("a change inside an object that brings another refusal is not the only way on", async () => {
  const { reason, changes } = await lab.run("survey");
  expect(reason).toBeUndefined();
  expect(changes).toContainEqual({ tests: { values: { mode: "quick", scale: "fine" } } });
});

test("inside an object, one field is immutable and one never read, and the object itself is neither", async () => {
  const { changes, texts } = await lab.run("rack", "immutable inside", "immutable");
  expect(changes).toEqual([
    { fields: { "shelf.code": { never_read: true } } },
    { fields: { "shelf.aisle": { immutable: true } } },
  ]);
  expect(texts.at(-1)).toBe("shelf.aisle cannot be updated: an update ignores a value that a create takes");
});

test("halving finds the field when the refusal names none", async () => {
  const { changes } = await lab.run("cabinet", "immutable inside", "immutable");
  expect(changes).toEqual([{ fields: { "shelf.aisle": { immutable: true } } }]);
});

test("a field that an update can change the other way is not immutable", async () => {
  expect((await lab.run("locker", "immutable inside", "immutable")).changes).toEqual([]);
});

test("nor is one that the server refuses only in some state", async () => {
  expect((await lab.run("chest", "immutable inside", "immutable")).changes).toEqual([]);
});

test("a number that runs down by itself is left out of the test", async () => {
  const { findings } = await lab.run("meter", "unsteady values");
  const left = findings.filter(({ change }) => change?.tests?.updates);
  expect(left.map(({ text }) => text)).toContain(
    "the value that was tried for level is taken, and then changes on its own",
  );
  expect(Object.assign({}, ...left.map(({ change }) => change?.tests?.updates))).toEqual({
    level: null,
    priority: null,
  });
});

test("a field inside an object has a default", async () => {
  expect((await lab.run("rack", "defaults")).changes).toEqual([{ fields: { "shelf.depth": { default: 40 } } }]);
});
