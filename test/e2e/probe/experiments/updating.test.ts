import { describe, expect, test } from "vitest";
import { boolean, crud, documentOf, integer, list, object, string } from "../../../discover/api.js";
import { Refusal } from "../../../support/index.js";
import { row, useLab } from "./lab.js";

const output = { ...string, readOnly: true };
const collection = (path: string, fields: object) =>
  crud(path, "id", object({ id: integer, name: string, ...fields }), object({ name: string, ...fields }, "name"));
const strap = { name: string, crate_id: integer, knot: string, weave: string };
const slots = Object.fromEntries(Array.from({ length: 64 }, (_, at) => [`slot${at}`, integer]));
const withPut = (operations: object) =>
  Object.fromEntries(Object.entries(operations).map(([id, one]) => [id.replace("PATCH", "PUT"), one]));

/** What a test wants the server to do with the next writes of a `panel`, a `crate` or a `lamp`. */
let rule: Parameters<typeof row>[1]["rewrite"];
const ruled = { rewrite: (stored, context) => rule?.(stored, context) ?? stored };
const refuse = (status: number, message: string) => {
  throw new Refusal(status, message);
};

const lab = useLab(
  documentOf({
    ...collection("/panels", slots),
    ...collection("/crates", { room: string, size: integer, note: string, tags: list(string), open: boolean }),
    ...collection("/lamps", { room: string, note: string, url: output, place: output, seen: output }),
    ...withPut(
      collection("/boards", { note: string, tier: string, pin: string, has_pin: { ...boolean, readOnly: true } }),
    ),
    ...crud(
      "/posts",
      "id",
      object({ id: integer, name: string, text: string }),
      object({ name: string, body: string, mood: string }, "name"),
    ),
    ...crud("/tickets", "id", object({ id: integer, ref: string, name: string })),
    ...collection("/crates/{crate}/lids", { hinge: string, tint: string }),
    ...crud("/straps", "id", object({ id: integer, ...strap }), object(strap, "name", "crate_id")),
    ...collection("/doors", { entry_flow: string, exit_flow: string }),
    ...crud("/realms", "name", object({ name: string, note: string }), object({ name: string, note: string }, "name")),
    ...crud("/meters", "id", object({ id: integer, reading: integer }), object({ reading: integer })),
    ...collection("/plugs", { driver: string, driver_type: string, owner: string }),
    ...collection("/seals", { mould: string, wax: string }),
  }),
  {
    objects: [
      ...["panel", "crate", "lamp", "seal", "plug", "strap", "door"].map((name) => row(name, ruled)),
      row("board", { ...ruled, update: "PUT /boards/{id}", hidden: ["pin"] }),
      row("lid", {
        ...{ parent: "crate", create: "POST /crates/{crate}/lids", list: "GET /crates/{crate}/lids" },
        ...Object.fromEntries(
          Object.entries({ read: "GET", update: "PATCH", delete: "DELETE" }).map(([step, method]) => [
            step,
            `${method} /crates/{crate}/lids/{id}`,
          ]),
        ),
        rewrite: (lid, { previous }) => ({ ...lid, rusted: previous ? previous.rusted : Boolean(lid.hinge) }),
      }),
      row("realm", {
        ...{ read: "GET /realms/{name}", update: "PATCH /realms/{name}", delete: "DELETE /realms/{name}" },
        ...{ keys: { name: "name" }, keyType: undefined },
      }),
      row("meter"),
      row("post", { present: ({ body, mood: _, ...rest }) => ({ ...rest, text: body }) }),
      row("ticket", {
        ...{ read: "GET /tickets/{ref}", update: "PATCH /tickets/{ref}", delete: "DELETE /tickets/{ref}" },
        ...{ keys: { ref: "ref" }, keyType: undefined, generated: () => ({ id: 2 }) },
      }),
    ],
  },
  {
    resources: {
      strap: { fields: { crate_id: { refers: "crate" }, knot: { immutable: true }, weave: { immutable: true } } },
      board: { fields: { pin: { sensitive: true } } },
      crate: { fields: { tags: { collection: "ordered" } } },
      seal: { fields: { mould: { immutable: true }, wax: { immutable: true } } },
    },
  },
);

function run(name: string, given: typeof rule, ...experiments: string[]) {
  rule = given;
  return lab.run(name, ...experiments);
}

const requestsOf = ({ experiments }, name: string) => experiments.find((one) => one.name === name).requests;
const leftOut = ({ findings }) => findings.filter(({ kind }) => kind === "refuses" || kind === "ignores");

describe("update", () => {
  test("all fields change in one request", async () => {
    const outcome = await run("panel", undefined, "update");
    expect(outcome).toMatchObject({ status: "passed", changes: [] });
    expect(requestsOf(outcome, "update")).toBe(4);
    expect(Object.keys(lab.fake.requests("PATCH /panels/{id}").at(-1).body)).toHaveLength(65);
  });

  test.each([
    [500, "see the log", 26],
    [422, "slot41 is out of range", 8],
  ])("a refusal with %i is traced to its field, which alone leaves the test", async (status, message, most) => {
    const outcome = await run(
      "panel",
      (panel) => (panel.slot41 === undefined ? panel : refuse(status, message)),
      "update",
    );
    expect(outcome.status).toBe("passed");
    expect(leftOut(outcome)).toMatchObject([
      {
        text: `an update refuses the values that were tried for slot41: ${status} ${message}`,
        change: { tests: { updates: { slot41: null } } },
      },
    ]);
    expect(requestsOf(outcome, "update")).toBeLessThanOrEqual(most);
  });

  test("a value that the refusal offers is tried next", async () => {
    const outcome = await run(
      "crate",
      (crate) => (crate.room && crate.room !== "attic" ? refuse(422, 'room must be "attic"') : crate),
      "update",
    );
    expect(outcome.findings.at(-1).change).toEqual({ tests: { updates: { room: "attic" } } });
  });

  test("a value that a field with the same noun holds is tried next", async () => {
    const known = (given) => {
      const door = { entry_flow: "in", exit_flow: "out", ...given };
      return [door.entry_flow, door.exit_flow].every((one) => ["in", "out"].includes(one)) ? door : refuse(500, "no");
    };
    const { findings } = await run("door", known, "update");
    expect(findings.at(-1).change).toEqual({ tests: { updates: { entry_flow: "out", exit_flow: "in" } } });
  });

  test("a field that undoes another is named", async () => {
    const outcome = await run("crate", (crate) => (crate.open ? { ...crate, name: undefined } : crate), "update");
    expect(leftOut(outcome).map(({ text }) => text)).toEqual(["the value that was tried for open undoes name"]);
  });

  test("a resource fails if its updates change nothing, and no field is called immutable or leaves the test", async () => {
    const outcome = await run(
      "crate",
      (crate, { previous }) => ({ ...(previous ?? crate) }),
      "immutable",
      "test values",
    );
    expect(outcome).toMatchObject({
      status: "failed",
      reason: expect.stringMatching(/^no update was read back: an update ignores/),
    });
    expect(outcome.findings.filter(({ change }) => change)).toEqual([]);
  });

  test("an update that is refused whatever it carries is not halved", async () => {
    const outcome = await run("panel", (panel, { previous }) => (previous ? refuse(405, "not here") : panel), "update");
    expect(outcome.reason).toMatch(/^PATCH \/panels\/\{id\} is refused whichever fields it carries: .*not here/s);
    expect(requestsOf(outcome, "update")).toBeLessThan(8);
  });

  test("of two fields that a read lacks, the one that it has under another name is told apart", async () => {
    const { findings } = await lab.run("post", "immutable");
    expect(findings.flatMap(({ change }) => change?.fields ?? [])).toEqual([{ body: { read_as: "text" } }]);
  });
});

describe("update nothing", () => {
  test("finds a field that every update needs", async () => {
    const { texts } = await run(
      "crate",
      (crate, { previous }) => (previous && !crate.room ? refuse(422, "room is required") : crate),
      "update nothing",
    );
    expect(texts).toEqual(["an update needs room"]);
  });

  test("finds a field that may not be sent back, and goes on with a provider that leaves it out", async () => {
    const outcome = await run(
      "board",
      (board, { previous, request }) =>
        previous && request.body.tier === "legacy"
          ? refuse(500, "no")
          : { ...board, tier: request.body.tier ?? previous?.tier ?? "legacy" },
      "update nothing",
    );
    expect(outcome).toMatchObject({ status: "passed", changes: [{ fields: { tier: { only_if_configured: true } } }] });
    expect(lab.fake.requests("PUT /boards/{id}").at(-1)).toMatchObject({
      status: 200,
      body: expect.not.objectContaining({ tier: "legacy" }),
    });
  });
});

test("key: a key is saved once the provider's own requests have used it", async () => {
  const { status, changes, experiments } = await lab.run("ticket", "key");
  expect([status, changes]).toEqual(["passed", [{ key: "ref" }]]);
  expect(experiments.filter(({ name }) => name === "key").map(({ verdict }) => verdict)).toEqual([
    "corrected",
    "confirmed",
  ]);
  const second = lab.fake.requests().slice(-experiments.findLast(({ name }) => name === "create").requests);
  expect(second.filter(({ path }) => path === "/tickets/2")).toEqual([]);
});

test("a finding with which the provider's own read fails is not saved, and the resource fails", async () => {
  lab.beforeProof = () =>
    lab.fake.inject(
      "GET /posts/{id}",
      async (_, next) => {
        const answer = await next();
        return answer.status === 404 ? answer : { body: { ...answer.body, text: undefined } };
      },
      100,
    );
  const { status, reason, changes } = await lab.run("post", "update");
  expect([status, changes]).toEqual(["failed", []]);
  expect(reason).toMatch(/^not saved: body is read as text, but .* a read lacks body$/);
});

test("outputs: each is traced to the field that moves it", async () => {
  let writes = 0;
  const { changes } = await run(
    "lamp",
    (lamp) => ({ ...lamp, url: `/${lamp.name}`, place: `in ${lamp.room}`, seen: String(++writes) }),
    "outputs",
  );
  expect(Object.assign({}, ...changes.map(({ fields }) => fields))).toEqual({
    seen: { volatile: true },
    url: { changes_with: ["name"] },
    place: { changes_with: ["room"] },
  });
});

test("read again: an output that moves on its own", async () => {
  let reads = 0;
  lab.fake.inject(
    "GET /lamps/{id}",
    async (_, next) => {
      const answer = await next();
      return answer.status === 404 ? answer : { body: { ...answer.body, seen: String(++reads) } };
    },
    100,
  );
  expect((await run("lamp", undefined, "read again")).texts).toEqual(["seen moves on its own"]);
});

describe("immutable", () => {
  const fixed =
    (name: string) =>
    (crate, { previous }) =>
      previous ? { ...crate, [name]: previous[name] } : crate;

  test("an update ignores a value that a create takes", async () => {
    const { changes, experiments, findings } = await run("crate", fixed("room"), "immutable");
    expect(changes).toEqual([{ fields: { room: { immutable: true } } }]);
    expect(experiments.at(-1)).toMatchObject({ name: "immutable", tests: ["immutable"], verdict: "corrected" });
    // The test leaves an immutable field alone without being told.
    expect(findings.filter(({ change }) => change?.tests)).toEqual([]);
  });

  test("fields that exclude each other are not", async () => {
    const one = (crate) =>
      [crate.note, crate.room, crate.size].filter(Boolean).length > 1 ? refuse(422, "no") : crate;
    const outcome = await run("crate", one, "immutable");
    expect([outcome.changes, leftOut(outcome).length]).toEqual([[], 2]);
  });

  test("a size that can only shrink is not", async () => {
    const shrinks = (crate, { previous }) =>
      crate.size > previous?.size ? refuse(422, "too large") : { size: 1, ...crate };
    const outcome = await run("crate", shrinks, "immutable");
    expect([outcome.changes, leftOut(outcome).map(({ attribute }) => attribute)]).toEqual([[], ["size"]]);
  });

  test("a field that no write shows is never read, and stays in the test", async () => {
    const outcome = await run("crate", ({ note: _, ...crate }) => crate, "immutable");
    expect([outcome.changes, leftOut(outcome)]).toEqual([[{ fields: { note: { never_read: true } } }], []]);
  });
});

test("extra values: a create-only field that is never read", async () => {
  const { changes } = await run("seal", ({ wax: _, ...seal }) => seal, "extra values");
  expect(changes).toContainEqual({ fields: { wax: { never_read: true } } });
});

test("test values: a value that only an update takes leaves the test", async () => {
  const outcome = await run(
    "crate",
    (crate, { previous }) => (crate.open && !previous ? refuse(400, "no") : crate),
    "test values",
  );
  expect(leftOut(outcome)).toMatchObject([
    {
      text: "the value that was tried for open is refused in a create: 400 no",
      change: { tests: { updates: { open: null } } },
    },
  ]);
});

test("test values: a value that a create skips stays in the test, since the provider then updates it", async () => {
  const skips = (crate, { previous }) => (previous ? crate : { ...crate, open: false });
  expect(leftOut(await run("crate", skips, "test values"))).toEqual([]);
});

test("a switch that keeps the object from being deleted is turned back, and leaves the test", async () => {
  lab.fake.inject(
    "DELETE /crates/{id}",
    async ({ path }, next) =>
      (await lab.fake.api("GET", path)).body.open ? { status: 400, body: { message: "in use" } } : next(),
    100,
  );
  const outcome = await run("crate", undefined, "test values");
  expect(leftOut(outcome)).toMatchObject([
    {
      text: "the value that was tried for open keeps the object from being deleted: 400 in use",
      change: { tests: { updates: { open: null } } },
    },
  ]);
});

test("below a parent of its own, a value that makes a new object undeletable leaves the test", async () => {
  lab.fake.inject(
    "DELETE /crates/{crate}/lids/{id}",
    async ({ path }, next) => ((await lab.fake.api("GET", path)).body.rusted ? { status: 400 } : next()),
    100,
  );
  const outcome = await run("crate_lid", undefined, "test values");
  expect([outcome.status, lab.fake.objects("lid").all()]).toEqual(["passed", []]);
  expect(leftOut(outcome)).toMatchObject([
    { attribute: "hinge", text: expect.stringContaining("it cannot be deleted") },
  ]);
});

test("extra values: none that makes the object it refers to unreadable", async () => {
  const isKnotted = () =>
    lab.fake
      .objects("strap")
      .all()
      .some(({ knot }) => knot);
  lab.fake.inject("GET /crates/{id}", (_, next) => (isKnotted() ? { status: 500 } : next()), 100);
  expect((await run("strap", undefined, "extra values")).changes).toEqual([
    { tests: { extras: { weave: "{prefix}b" } } },
  ]);
});

test("an object that somebody else makes while a create fails is not taken for the probe's", async () => {
  lab.fake.inject("POST /realms", async () => {
    await lab.fake.api("POST", "/realms", { name: "theirs" });
    return { status: 500 };
  });
  await lab.attempt("realm");
  expect(lab.fake.objects("realm").all()).toMatchObject([{ name: "theirs" }]);
});

test("nor is one that nothing tells apart from the probe's", async () => {
  lab.fake.inject("POST /meters", async () => {
    await lab.fake.api("POST", "/meters", {});
    return { status: 500 };
  });
  await lab.attempt("meter");
  expect(lab.fake.objects("meter").all()).toHaveLength(1);
});

describe("a create whose refusal names nothing", () => {
  const valuesIn = ({ changes }) => changes.find(({ tests }) => tests)?.tests.values;

  test("takes the kinds that existing objects share, and no value that one alone has", async () => {
    rule = undefined;
    for (const owner of ["ann", "bob"])
      await lab.fake.api("POST", "/plugs", { name: owner, owner, driver: "usb", driver_type: "org.bus.Serial" });
    lab.fake.clearRequests();
    const outcome = await run("plug", (plug) =>
      plug.driver === "usb" && plug.driver_type === "org.bus.Serial" ? plug : refuse(400, "no"),
    );
    expect(valuesIn(outcome)).toEqual({ driver: "usb", driver_type: "org.bus.Serial" });
    expect(lab.fake.requests("POST /plugs").filter(({ text }) => /"(ann|bob)"/.test(text))).toEqual([]);
  });

  test("sets every plain field, and keeps those that it needs", async () => {
    const outcome = await run("plug", (plug) => (plug.driver && plug.owner ? plug : refuse(409, "no")));
    expect(Object.keys(valuesIn(outcome)).sort()).toEqual(["driver", "owner"]);
  });
});

test("a word that the probe sends as a secret is not hidden in the server's words", async () => {
  const offered = (board) =>
    board.pin && board.pin !== "basic"
      ? refuse(422, 'pin must be "basic"')
      : board.note
        ? refuse(422, "note needs more than the basic plan")
        : board;
  await run("board", offered, "update");
  expect(leftOut(await run("board", offered, "update")).map(({ text }) => text)).toContain(
    "an update refuses the values that were tried for note: 422 note needs more than the basic plan",
  );
  expect(lab.fake.requests("PUT /boards/{id}").some(({ body }) => body.pin === "basic")).toBe(true);
});

test("case: a name that is turned to lower case", async () => {
  const { changes } = await run("crate", (crate) => ({ ...crate, name: crate.name.toLowerCase() }), "case");
  expect(changes).toEqual([{ fields: { name: { compare: "case" } }, server: { folds: { name: "lower" } } }]);
});

test("order: a list that the server sorts", async () => {
  const { changes } = await run("crate", (crate) => ({ ...crate, tags: crate.tags?.toSorted() }), "order");
  expect(changes).toEqual([{ fields: { tags: { collection: "unordered" } } }]);
});

test("omit: a patch that resets what it leaves out", async () => {
  const { changes } = await run("crate", (crate, { request }) => ({ ...crate, note: request.body.note }), "omit");
  expect(changes).toEqual([{ update: { sends: "overwrite" }, server: { resets: ["note"] } }]);
});

test("clear: by null alone, or not at all", async () => {
  const keeps = (crate, { previous }) => ({
    ...crate,
    note: crate.note === "" ? previous.note : crate.note,
    room: crate.room || previous?.room,
  });
  const { texts, changes } = await run("crate", keeps, "clear");
  expect(texts.toSorted()).toEqual([
    "note is cleared by null",
    "room cannot be cleared",
    "the provider can clear tags",
  ]);
  expect(changes).toEqual([{ fields: { note: { nullable: true } } }]);
});

test("omit a hidden field: a flag shows that it was cleared", async () => {
  const { changes } = await run("board", (board) => ({ ...board, has_pin: Boolean(board.pin) }), "omit a hidden field");
  expect(changes).toEqual([{ fields: { pin: { cleared_if_omitted: true } } }]);
});
