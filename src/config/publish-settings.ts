import { z } from "zod";
import { setting } from "./setting.js";

export const publishSchema = z
  .strictObject({
    registry: setting(
      z.string().regex(/^[a-z0-9-]+(\.[a-z0-9-]+)+(:\d+)?$/, "must be a host name"),
      "The host of your private registry. Leave it out for Terraform's and OpenTofu's public ones.",
      "registry.acme.example",
    ),
    tfsmith: setting(
      z
        .string()
        .regex(
          /^((git\+(https|ssh):\/\/|github:)\S+#[0-9a-f]{40}|https:\/\/\S+\.tgz)$/,
          "must be a git URL that ends in #COMMIT, with the whole hash, or the https URL of a .tgz",
        ),
      "Where the workflows install tfsmith from: a git URL with a whole commit hash, or the URL of a tarball.",
      "https://acme.example/tfsmith-0.1.0.tgz",
    ),
    spec_url: setting(
      z.url({ protocol: /^https?$/ }),
      "The URL from which the weekly workflow fetches the spec.",
      "https://acme.example/openapi.yaml",
    ),
  })
  .partial();

export type PublishSettings = z.output<typeof publishSchema>;
