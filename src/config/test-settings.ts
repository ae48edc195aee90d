import { z } from "zod";

const values = z.record(z.string(), z.json());

export const generatedSchema = z.strictObject({
  $generate: z.enum(["ssh_public_key", "gpg_public_key", "certificate", "private_key", "public_key"]),
  for: z.string().optional(),
});

export type GeneratedKind = z.output<typeof generatedSchema>["$generate"];

export const testSchema = z
  .strictObject({
    values: values.describe(
      "Values to create it with, by attribute. {prefix} in a string is the run's random prefix, and null leaves the attribute out. {$from: RESOURCE.ATTRIBUTE} refers to another object, and {$generate: KIND} is a key or a certificate.",
    ),
    extras: values.describe(
      "More values to create it with, which are left out when another test makes it as a parent.",
    ),
    updates: values.describe("Values to update it to, by attribute. Null leaves the attribute as it was created."),
    parents: z
      .record(z.string(), values)
      .describe("Values for the objects that its test makes first, by resource and attribute."),
    skip: z.string().describe("The reason not to test it."),
  })
  .partial();

export const testsSchema = z.record(z.string(), testSchema);

export type TestSettings = z.output<typeof testsSchema>;
