// The probe's experiments. Of two that are equally sure, the earlier goes first.
import type { Experiment } from "../experiment.js";
import { isBlank } from "../values.js";
import { confirmImmutable, tryCreateOnly, tryGeneratedTest, tryUpperCase } from "./confirming.js";
import { createAgain, noteKey } from "./creating.js";
import { tryClearing, tryOmitting, tryOmittingHidden } from "./omitting.js";
import { judge, noteDefaults, noteNeverRead, readDeleted } from "./reading.js";
import { tryOrders, tryUpdates } from "./updating.js";

/** It comes before all others, since it makes the object that they share. */
export const CREATE = { name: "create", tests: ["create", "required", "at_least_one_of"] };

export const EXPERIMENTS: readonly Experiment[] = [
  {
    name: "key",
    tests: ["key", "create.key_at", "create.unwrap"],
    on: "living",
    run: (probed, { made, trial }) => noteKey(probed, made, trial),
  },
  {
    name: "defaults",
    tests: ["default"],
    on: "living",
    run: (probed, { first, made, trial }) => first && noteDefaults(probed, first, { ...made, read: trial.read }),
  },
  {
    name: "second create",
    tests: ["kind"],
    on: "living",
    run: (probed, { first, made, trial }) => first && createAgain(probed, made, trial),
  },
  {
    name: "read",
    tests: ["read_as", "sensitive", "compare", "rewritten"],
    on: "living",
    run(probed, { trial }) {
      for (const one of probed.resource.attributes)
        if (!one.is.has("Parent") && !one.is.has("URLOnly")) judge(probed, one, trial);
    },
  },
  {
    name: "update",
    tests: ["update", "field_updates", "output", "volatile", "changes_with"],
    on: "living",
    after: ["key", "second create", "read"],
    async run(probed, subject) {
      subject.updates = await tryUpdates(probed, subject.made);
    },
  },
  {
    name: "never read",
    tests: ["never_read"],
    on: "living",
    // An update may show that the value is read under another name.
    after: ["update"],
    run(probed, { trial }) {
      const { attributes, keys } = probed.resource;
      for (const one of attributes.filter(
        ({ name, is }) => !is.has("Parent") && !is.has("URLOnly") && !keys.includes(name),
      )) {
        const isUnread = !probed.places.has(one.name) && judge(probed, one, trial) === "absent";
        if (isUnread && !isBlank(trial.sent[one.name])) noteNeverRead(probed, one, trial);
      }
    },
  },
  {
    name: "omit a hidden field",
    tests: ["cleared_if_omitted"],
    on: "living",
    after: ["update"],
    run: tryOmittingHidden,
  },
  { name: "order", tests: ["collection"], on: "living", after: ["update"], run: tryOrders },
  { name: "omit", tests: ["update.sends"], on: "living", after: ["update"], run: tryOmitting },
  { name: "clear", tests: ["nullable", "send_empty"], on: "living", after: ["omit"], run: tryClearing },
  {
    name: "gone",
    tests: ["gone", "delete"],
    on: "deleted",
    run: (probed, { made, deleted }) => deleted && readDeleted(probed, made, deleted),
  },
  {
    name: "immutable",
    tests: ["immutable"],
    on: "fresh",
    after: ["update"],
    run: (probed, { updates }) => confirmImmutable(probed, updates),
  },
  { name: "create-only fields", tests: ["never_read"], on: "fresh", run: tryCreateOnly },
  {
    name: "test values",
    tests: ["update"],
    on: "fresh",
    after: ["immutable"],
    run: (probed, { updates }) => tryGeneratedTest(probed, updates),
  },
  {
    name: "case",
    tests: ["compare"],
    on: "fresh",
    after: ["test values"],
    run: (probed, { updates }) => tryUpperCase(probed, updates.accepted),
  },
];
