export { checkFields } from "./check-fields.js";
export type { Config, FieldSettings, ProviderSettings, ResourceSettings, StepSettings } from "./config-schema.js";
export { decide } from "./decide.js";
export type { Decided, Decisions, GivenNames } from "./decisions.js";
export { applySettings } from "./edit-config.js";
export { reviewExtensions } from "./extensions/review.js";
export { type NewConfig, newConfigText } from "./new-config.js";
export { type ConfigFile, parseConfig } from "./parse-config.js";
