export type { Build } from "./build/index.js";
export { type AdoptOptions, adopt } from "./commands/adopt.js";
export { BreakingChangeError } from "./commands/compatibility.js";
export { type DiffOptions, diff } from "./commands/diff.js";
export { type ExplainOptions, explain } from "./commands/explain.js";
export { type GenerateOptions, generate } from "./commands/generate.js";
export { eject, type HookOptions, scaffoldHook } from "./commands/hook.js";
export { type InitOptions, init } from "./commands/init.js";
export { type InspectOptions, inspect } from "./commands/inspect.js";
export { type MockOptions, type RunningMock, startMock } from "./commands/mock.js";
export type {
  Answer,
  Generated,
  Interviewer,
  Offered,
  Place,
  Progress,
  QuestionPlace,
  RunOptions,
  SpecOptions,
  Ticks,
  ToolOptions,
} from "./commands/options.js";
export { GoBack } from "./commands/options.js";
export { type ProbeOptions, probe } from "./commands/probe.js";
export { OpenQuestionsError } from "./commands/questions.js";
export { type Release, type ReleaseOptions, release } from "./commands/release.js";
export { type VerifyOptions, verify } from "./commands/verify.js";
export type { Bump, Change } from "./compare/index.js";
export type {
  ExplainedAttribute,
  ExplainedDataSource,
  ExplainedDecision,
  ExplainedOperation,
  ExplainedResource,
  Explanation,
  Guess,
} from "./explain/explanation.js";
export type { Improvement, ProviderModel } from "./model/provider-model.js";
export type { Finding } from "./probe/probed-resource.js";
export type { SharedGuess } from "./render/mock/guesses.js";
export type { AdoptedGap, AdoptedType, Adoption } from "./report/adoption.js";
export type { Diff } from "./report/changes.js";
export type { InspectedDataSource, InspectedResource, Inspection, ResourceEvidence } from "./report/inspection.js";
export type { ProbeResult, Probing } from "./report/probing.js";
export type { Verification } from "./report/verification.js";
export { ExitCode, InputError, TfsmithError } from "./shared/errors.js";
export type { Choice, Question, Setting } from "./shared/question.js";
export type { TestResult } from "./verify/events.js";
