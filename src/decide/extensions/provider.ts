import { configSchema, type ProviderSettings, providerSchema } from "../../config/config-schema.js";
import type { ConfigFile } from "../../config/parse-config.js";
import { fail, type Origin, within } from "../../config/problems.js";
import type { Discovery } from "../../discover/findings.js";
import { whyActs } from "../../discover/hazards/acting.js";
import type { Operation, Spec } from "../../load/spec.js";
import type { Stated } from "../../shared/correction.js";
import type { Layer } from "../layers.js";
import { findOperation } from "../operations.js";
import { readOwn } from "./own.js";

/** A provider's identity is asked for before the spec is read for anything else, so it has no extension. */
export const documentSchema = providerSchema
  .omit({ name: true, namespace: true, module: true })
  .extend({ fields: configSchema.shape.fields });

export interface ProviderDecisions {
  provider: ProviderSettings;
  credentialCheck?: Operation;
  corrections: Stated[];
  /** The `fields` sections that hold for every resource. */
  fields: Layer[];
}

/** The provider's settings: the document's extensions, then the file. */
export function providerSettings(spec: Spec, discovery: Discovery, file: ConfigFile): ProviderDecisions {
  // Loading keeps the other files of a spec under keys of this kind.
  const written = Object.entries(spec.extensions).filter(([key]) => !key.startsWith("x-tfsmith-bundled"));
  const own = readOwn(documentSchema, Object.fromEntries(written), "");
  const { fields, ...fromSpec } = own?.settings ?? {};
  const configured = file.config.provider;
  const provider: ProviderSettings = { ...foreignSettings(spec), ...fromSpec, ...configured };
  if (fromSpec.headers) provider.headers = { ...fromSpec.headers, ...configured.headers };
  if (fromSpec.shared) provider.shared = { ...fromSpec.shared, ...configured.shared };

  const origin = configured.credential_check === undefined && own ? own.origin : within(file, "provider");
  const stated = provider.credential_check;
  const check = stated ? checkOf(spec, stated, within(origin, "credential_check")) : undefined;
  const acts = check && whyActs(spec, check);
  const where = configured.credential_check ? origin.where(["credential_check"]) : undefined;
  const refused = acts ? { operation: check.id, reason: acts, where } : stated === undefined && discovery.refusedCheck;
  return {
    provider,
    credentialCheck: stated === false ? undefined : check && !acts ? check : discovery.credentialCheck,
    corrections: refused ? [{ of: "provider", name: "", role: "check", ...refused }] : [],
    fields: [
      ...(own ? [{ settings: { fields }, origin: own.origin }] : []),
      { settings: { fields: file.config.fields }, origin: file },
    ],
  };
}

function checkOf(spec: Spec, id: string, origin: Origin): Operation {
  const operation = findOperation(spec, id, origin);
  if (operation.method !== "GET" || operation.parameters.some((parameter) => parameter.in === "path")) {
    fail(origin, [], "must be a GET with no path parameter, as it is called whenever an object seems to be gone.");
  }
  return operation;
}

export const BEARER_EXTENSION = "x-terraform-authentication-scheme-bearer";

function foreignSettings({ securitySchemes: [scheme, ...others] }: Spec): Partial<ProviderSettings> {
  const isBearer = scheme?.type === "apiKey" && scheme.in === "header" && scheme.extensions[BEARER_EXTENSION] === true;
  return isBearer && others.length === 0 ? { auth: [{ type: "bearer" }] } : {};
}
