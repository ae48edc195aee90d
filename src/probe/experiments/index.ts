// The probe's experiments. Of two that are equally sure, the earlier goes first.
import type { Experiment } from "../experiment.js";
import { isBlank } from "../values.js";
import { confirmImmutable, tryUpperCase } from "./confirming.js";
import { createAgain, noteKey } from "./creating.js";
import { readDeleted, tryNameAgain } from "./deleting.js";
import { noteEnvelope } from "./envelope.js";
import { findExtras } from "./filling.js";
import { confirmInside, updateInside } from "./nested.js";
import { tryClearing, tryOmitting, tryOmittingHidden } from "./omitting.js";
import { tryOrders } from "./ordering.js";
import { findCauses, readAgain } from "./outputs.js";
import { judge, noteDefaults, noteNeverRead } from "./reading.js";
import { tryGeneratedTest } from "./rehearsing.js";
import { tryRename } from "./renaming.js";
import { changeNothing } from "./shape.js";
import { noteUnlisted } from "./unlisted.js";
import { dropUnsteady } from "./unsteady.js";
import { tryUpdates } from "./updating.js";

/** It comes before all others, since it makes the object that they share. */
export const CREATE = { name: "create", tests: ["create", "required", "at_least_one_of"] };

export const EXPERIMENTS: readonly Experiment[] = [
  { name: "envelope", tests: ["create.unwrap", "read.unwrap"], on: "living", run: noteEnvelope },
  {
    name: "key",
    tests: ["key", "create.key_at", "create.unwrap"],
    on: "living",
    after: ["envelope"],
    run: (probed, { made, trial }) => noteKey(probed, made, trial),
  },
  { name: "unlisted fields", tests: [], on: "living", after: ["envelope"], run: noteUnlisted },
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
  { name: "read again", tests: ["volatile"], on: "living", after: ["second create"], run: readAgain },
  {
    name: "update nothing",
    tests: ["update", "required", "only_if_configured"],
    on: "living",
    after: ["key", "read", "read again"],
    run: changeNothing,
  },
  {
    name: "update",
    tests: ["update", "field_updates", "output"],
    on: "living",
    after: ["defaults", "update nothing"],
    run: tryUpdates,
  },
  { name: "update inside", tests: ["update"], on: "living", after: ["update"], run: updateInside },
  { name: "unsteady values", tests: [], on: "living", after: ["update inside"], run: dropUnsteady },
  { name: "outputs", tests: ["volatile", "changes_with"], on: "living", after: ["update"], run: findCauses },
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
  { name: "omit", tests: ["update.sends"], on: "living", after: ["unsteady values", "outputs"], run: tryOmitting },
  { name: "clear", tests: ["nullable", "send_empty"], on: "living", after: ["omit"], run: tryClearing },
  {
    name: "gone",
    tests: ["gone", "delete"],
    on: "deleted",
    run: (probed, { made, deleted }) => deleted && readDeleted(probed, made, deleted),
  },
  { name: "name again", tests: ["delete"], on: "deleted", after: ["second create", "gone"], run: tryNameAgain },
  {
    name: "immutable inside",
    tests: ["immutable", "never_read"],
    on: "fresh",
    after: ["update inside"],
    run: confirmInside,
  },
  {
    name: "immutable",
    tests: ["immutable"],
    on: "fresh",
    after: ["update inside"],
    run: confirmImmutable,
  },
  {
    name: "test values",
    tests: ["update"],
    on: "fresh",
    after: ["immutable"],
    run: tryGeneratedTest,
  },
  {
    name: "case",
    tests: ["compare"],
    on: "fresh",
    after: ["test values"],
    run: tryUpperCase,
  },
  { name: "extra values", tests: [], on: "fresh", after: ["case"], run: findExtras },
  { name: "rename", tests: ["update", "immutable"], on: "last", after: ["update"], run: tryRename },
];
