import { z } from "zod";

export const testsSchema = z.strictObject({});

export type TestSettings = z.output<typeof testsSchema>;
