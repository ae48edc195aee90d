import { z } from "zod";
import { setting } from "./setting.js";

const values = z.record(z.string(), z.json());

export const generatedSchema = z.strictObject({
  $generate: z.enum(["ssh_public_key", "gpg_public_key", "certificate", "private_key", "public_key"]),
  for: z.string().optional(),
});

export type GeneratedKind = z.output<typeof generatedSchema>["$generate"];

export const testSchema = z
  .strictObject({
    values: setting(
      values,
      "The values to create the object with, by attribute. Null leaves an attribute out, and `{prefix}` in a string is the run's random prefix. `{ $from: RESOURCE.ATTRIBUTE }` refers to another object, and `{ $generate: KIND }` makes a key or a certificate.",
      { name: "{prefix}-web", team: { $from: "team.name" } },
    ),
    extras: setting(
      values,
      "More values to create it with in its own test. They are left out when another test creates it as a parent.",
      { region: "eu" },
    ),
    updates: setting(values, "The values to update it to, by attribute. Null leaves an attribute as it was created.", {
      size: 20,
    }),
    parents: setting(
      z.record(z.string(), values),
      "Values for the parents that its test creates first, by resource and attribute.",
      { project: { widgets_enabled: true } },
    ),
    skip: setting(z.string(), "Skips its test, for this reason.", "It costs money."),
  })
  .partial();

export const testsSchema = z.record(z.string(), testSchema);

export type TestSettings = z.output<typeof testsSchema>;
