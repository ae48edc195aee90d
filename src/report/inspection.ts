import type { Skipped } from "../discover/findings.js";
import type { Spec, Warning } from "../load/spec.js";
import type { ProviderModel, Remark, Resource } from "../model/provider-model.js";
import { isInput } from "../model/tree.js";
import type { Question } from "../shared/question.js";

/** What `inspect --json` prints. Operations are written `METHOD /path`. */
export interface Inspection {
  title: string;
  version: string;
  /** The name that `init` would give the provider. */
  provider: string;
  operations: number;
  resources: InspectedResource[];
  dataSources: InspectedDataSource[];
  ephemerals: { name: string; open: string }[];
  skipped: Skipped[];
  questions: Question[];
  notes: string[];
  extensions: { used: string[]; unused: string[] };
  warnings: Warning[];
}

export interface InspectedResource {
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
  remarks: Remark[];
}

export interface InspectedDataSource {
  name: string;
  read: string;
  list: boolean;
  remarks: Remark[];
}

export function inspectionOf(spec: Spec, model: ProviderModel, extensions: Inspection["extensions"]): Inspection {
  return {
    title: spec.title,
    version: spec.version,
    provider: model.name,
    operations: spec.operations.length,
    resources: model.resources.map(inspectResource),
    dataSources: model.dataSources.map(({ name, read, finding, remarks }) => ({
      name,
      read: read.operation,
      list: finding.isList,
      remarks,
    })),
    ephemerals: model.ephemerals.map(({ name, finding }) => ({ name, open: finding.id })),
    skipped: model.skipped,
    questions: model.questions,
    notes: model.notes,
    extensions,
    warnings: spec.warnings,
  };
}

function inspectResource(resource: Resource): InspectedResource {
  const { name, tag, finding, operations, keys, remarks } = resource;
  return {
    name,
    kind: finding.kind,
    tag: tag ?? null,
    create: operations.creates[0] ?? finding.id,
    creates: operations.creates,
    read: operations.read ?? null,
    update: operations.update ?? null,
    fieldUpdates: operations.fieldUpdates,
    delete: operations.delete ?? null,
    keys,
    replacedBy: replacing(resource),
    remarks,
  };
}

function replacing({ update, attributes, remarks }: Resource): string[] {
  if (update.length === 0) return attributes.filter(isInput).map(({ name }) => name);
  return remarks.flatMap(({ kind, attribute }) => (kind === "replaces" && attribute ? [attribute] : []));
}
