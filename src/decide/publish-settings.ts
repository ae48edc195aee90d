import { z } from "zod";

export const publishSchema = z.strictObject({});

export type PublishSettings = z.output<typeof publishSchema>;
