import type { Skipped } from "../discover/findings.js";
import { explainDecisions } from "../explain/decisions.js";
import type { ExplainedDecision, Guess } from "../explain/explanation.js";
import { guessesIn } from "../explain/guesses.js";
import { onChangeOf } from "../explain/on-change.js";
import { type Site, sitesIn } from "../explain/sites.js";
import type { Spec, Warning } from "../load/spec.js";
import type { ProviderModel, Remark, Resource } from "../model/provider-model.js";
import { importKeysOf } from "../model/tree.js";
import type { Rejection } from "../shared/decision.js";
import type { Question } from "../shared/question.js";
import type { Evidence } from "../verify/events.js";

/** What `inspect --json` prints. Operations are written `METHOD /path`. */
export interface Inspection {
  title: string;
  version: string;
  /** The name that `init` would give the provider. */
  provider: string;
  operations: number;
  resources: InspectedResource[];
  dataSources: InspectedDataSource[];
  /** The objects that are resources only when they are asked for, each with why, and how to ask. */
  otherObjects: { name: string; create: string; reason: string }[];
  /** The reads that are data sources only when they are asked for. Their operations are among the skipped. */
  otherReads: { name: string; read: string; list: boolean }[];
  ephemerals: { name: string; open: string }[];
  skipped: Skipped[];
  /** Each time that a rule turned an operation down. A later rule may have taken it. */
  rejections: Rejection[];
  /** In the order in which `init` asks them. */
  questions: Question[];
  /** Those that could delete, leak or replace something, the riskiest first. */
  guesses: Guess[];
  notes: string[];
  extensions: { used: string[]; unused: string[] };
  warnings: Warning[];
}

/** What shows that a resource works. */
export interface ResourceEvidence {
  /** It is `live` for a pass on the real API that has no current recording. */
  evidence: Evidence;
  /** Set if it has a recording, and has changed since that was made. */
  stale?: true;
  /** Its latest test on the real API. That is `stale` if the resource has changed since. */
  live?: { status: "passed" | "failed"; date: string; stale?: true };
}

export interface InspectedResource extends ResourceEvidence {
  name: string;
  kind: "owned" | "singleton" | "association";
  tag: string | null;
  create: string;
  creates: string[];
  read: string | null;
  update: string | null;
  /** The calls that each change only the fields in their own body. */
  fieldUpdates: string[];
  delete: string | null;
  /** The attributes in the import ID, in order. */
  keys: string[];
  /** The attributes whose change replaces the object. */
  replacedBy: string[];
  /** As `explain` gives them, without the lines of the spec. */
  decisions: ExplainedDecision[];
  remarks: Remark[];
}

export interface InspectedDataSource {
  name: string;
  read: string;
  list: boolean;
  remarks: Remark[];
}

export function inspectionOf(
  spec: Spec,
  model: ProviderModel,
  extensions: Inspection["extensions"],
  evidenceOf: (resource: Resource) => ResourceEvidence | undefined = () => undefined,
): Inspection {
  return {
    title: spec.title,
    version: spec.version,
    provider: model.name,
    operations: spec.operations.length,
    resources: model.resources.map((resource) => inspectResource(model, resource, evidenceOf(resource))),
    dataSources: model.dataSources.map(({ name, read, finding, remarks }) => ({
      name,
      read: read.operation,
      list: finding.isList,
      remarks,
    })),
    otherObjects: model.otherObjects.map(({ name, finding, reason }) => ({ name, create: finding.id, reason })),
    otherReads: model.otherReads.map(({ name, finding }) => ({ name, read: finding.id, list: finding.isList })),
    ephemerals: model.ephemerals.map(({ name, finding }) => ({ name, open: finding.id })),
    skipped: model.skipped,
    rejections: model.rejections,
    questions: model.questions,
    guesses: guessesIn(model, []).filter(({ harm }) => harm !== "other"),
    notes: model.notes,
    extensions,
    warnings: spec.warnings,
  };
}

function inspectResource(
  model: ProviderModel,
  resource: Resource,
  evidence: ResourceEvidence = { evidence: "mock" },
): InspectedResource {
  const { name, tag, finding, operations, remarks } = resource;
  const sites = sitesIn(resource.attributes);
  const replaces = (site: Site) => ["replace", "refuse"].includes(onChangeOf(resource, site) ?? "");
  const isCause = (site: Site) => replaces(site) && !site.outer.some(replaces) && !site.attribute.is.has("Managing");
  return {
    name,
    kind: finding.kind,
    ...evidence,
    tag: tag ?? null,
    create: operations.creates[0] ?? finding.id,
    creates: operations.creates,
    read: operations.read ?? null,
    update: operations.update ?? null,
    fieldUpdates: operations.fieldUpdates,
    delete: operations.delete ?? null,
    keys: importKeysOf(resource),
    replacedBy: sites.filter(isCause).map((site) => site.name),
    decisions: explainDecisions({ model }, resource, sites),
    remarks,
  };
}
