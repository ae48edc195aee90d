import { z } from "zod";

const values = z.record(z.string(), z.json());

export const testSchema = z
  .strictObject({
    values: values.describe(
      "Values to create it with, by attribute. {prefix} in a string is the run's random prefix, and null leaves the attribute out.",
    ),
    updates: values.describe("Values to update it to, by attribute. Null leaves the attribute as it was created."),
    skip: z.string().describe("The reason not to test it."),
  })
  .partial();

export const testsSchema = z.record(z.string(), testSchema);

export type TestSettings = z.output<typeof testsSchema>;
