import { InputError } from "../shared/errors.js";

/** What a spec may ask of the machine. Each is far above any real spec. */
export const limits = {
  /** Of all of a spec's files together. */
  bytes: 64 * 1024 * 1024,
  files: 20_000,
  nesting: 256,
  /** Values in one file, with YAML aliases written out. */
  values: 3_000_000,
  /** Properties of the schemas that are used, counting those that each inherits. */
  properties: 1_000_000,
  /** Properties of all the alternatives of one union, counting for each those that they share. */
  unionProperties: 200_000,
  /** `$ref` and `allOf` steps between a use and its definition. */
  referenceChain: 256,
  redirects: 10,
  downloadSeconds: 60,
} as const;

export function tooManyValues(name: string): InputError {
  return new InputError(`${name} holds more than ${limits.values} values, counting what YAML aliases repeat`);
}
