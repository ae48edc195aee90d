import { z } from "zod";
import { resourceSchema } from "./resource-settings.js";
import { flag, names, setting } from "./setting.js";
import { stepSchema } from "./step-settings.js";
import { testSchema } from "./test-settings.js";

export const observedSchema = z
  .strictObject({
    key: resourceSchema.shape.key,
    create: setting(
      stepSchema.pick({ wrap: true, unwrap: true, key_at: true }),
      "What the probe found about the create.",
      { unwrap: "data" },
    ),
    read: setting(stepSchema.pick({ unwrap: true }), "What the probe found about the read.", { unwrap: "data" }),
    update: setting(stepSchema.pick({ sends: true, wrap: true }), "What the probe found about the update.", {
      sends: "overwrite",
    }),
    gone: resourceSchema.shape.gone,
    defaults: setting(
      z.record(z.string(), z.json()),
      "The value that the API gives each property that a create leaves out, by its path.",
      { interval: 60 },
    ),
    fields: resourceSchema.shape.fields,
    tests: setting(testSchema.omit({ skip: true }), "Test values that the API accepted.", { values: { region: "eu" } }),
    server: setting(
      z
        .strictObject({
          upsert: setting(flag, "A second create of the same object overwrites the first, and does not fail.", true),
          ignores_delete: setting(
            flag,
            "The API accepts a delete but removes nothing, so no live test creates such an object.",
            true,
          ),
          keeps_name: setting(
            flag,
            "The name of a deleted object stays taken, so a test does not use a name twice.",
            true,
          ),
          resets: setting(names, "The properties that the API clears when an update leaves them out.", ["description"]),
          folds: setting(
            z.record(z.string(), z.enum(["lower", "upper"])),
            "The properties that the API turns to lower or upper case.",
            { email: "lower" },
          ),
        })
        .partial(),
      "Behaviour of the API that the mock copies. The provider needs no setting for it.",
      { upsert: true },
    ),
  })
  .partial()
  .transform(({ defaults = {}, ...observed }) => {
    const entries = Object.entries(defaults).map(
      ([path, value]) => [path, { ...observed.fields?.[path], default: value }] as const,
    );
    return entries.length > 0
      ? { ...observed, fields: { ...observed.fields, ...Object.fromEntries(entries) } }
      : observed;
  });
