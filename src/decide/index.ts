export type {
  Config,
  FieldSettings,
  ProviderSettings,
  ResourceSettings,
  StepSettings,
} from "../config/config-schema.js";
export { applySettings } from "../config/edit-config.js";
export { type NewConfig, newConfigText } from "../config/new-config.js";
export { type ConfigFile, parseConfig } from "../config/parse-config.js";
export { checkFields } from "./check-fields.js";
export type { Configured, ConfiguredApi, GivenNames } from "./configured.js";
export { decide } from "./decide.js";
export { reviewExtensions } from "./extensions/review.js";
