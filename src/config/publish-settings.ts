import { z } from "zod";

export const publishSchema = z
  .strictObject({
    registry: z
      .string()
      .regex(/^[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?$/, "must be a host name")
      .describe("The host of the provider's registry, if it is neither of the public ones."),
    tfsmith: z
      .string()
      .regex(
        /^((git\+(https|ssh):\/\/|github:)\S+#[0-9a-f]{40}|https:\/\/\S+\.tgz)$/,
        "must be a git URL that ends in #COMMIT, with the whole hash, or the https URL of a .tgz",
      )
      .describe("Where the workflows get tfsmith: a git URL with a commit, or the URL of a tarball."),
    spec_url: z.url({ protocol: /^https?$/ }).describe("Where the scheduled workflow fetches the spec."),
  })
  .partial();

export type PublishSettings = z.output<typeof publishSchema>;
