import type { Content, Operation, Parameter, Schema } from "../load/spec.js";
import type { Decision, Rejection } from "../shared/decision.js";

/** What a spec holds. Every operation is a step of an object or of a data source, or is skipped. */
export interface Discovery {
  objects: ApiObject[];
  dataSources: FoundDataSource[];
  skipped: Skipped[];
  /** Each time that a rule turned an operation down, in order. A later rule may have taken the operation. */
  rejections: Rejection[];
  /** A read with no parameters that needs credentials, such as the current user. */
  credentialCheck?: Operation;
  /** Remarks on the spec as a whole, such as unrelated APIs, or paths that say too little. */
  notes: string[];
  /** A call that would have been the credential check, and why it is not. */
  refusedCheck?: Skipped;
}

export interface Skipped {
  operation: string;
  reason: string;
}

/** The property names that lead to a value in a JSON document. In a request, `-` is a list of one. */
export type Place = readonly string[];

/** Something that can be managed: one resource. */
export interface ApiObject {
  /** The id of its first create operation. The lock knows the object by it. */
  id: string;
  /** Short, singular, snake_case and unique among objects and data sources. */
  name: string;
  /** The name that its path alone gives, where it has a clearer one. A project that writes it keeps it. */
  pathName?: string;
  kind: "owned" | "singleton" | "association";
  tag?: string;
  description?: string;
  /** Why it is not offered to a project that does not have it yet, as a whole sentence. */
  withheld?: string;
  /** Why a project has it only if it asks: it is no lasting configuration, or another resource manages it. */
  unsuited?: string;

  creates: [Step, ...Step[]];
  read?: Step;
  update?: Step;
  /** Calls that each change only the fields in their own body, such as a rename. */
  fieldUpdates: Step[];
  /** Calls that would spare a replacement, and that are not used until somebody vouches for them. */
  doubtedUpdates?: DoubtedUpdate[];
  delete?: Step;
  /** The delete is that of several kinds, at an address above theirs. */
  sharesDelete?: boolean;
  /** The lists that the settings state. Otherwise they are found when the resource is built. */
  lists?: Operation[];

  identifiers: Identifier[];
  /** The identifiers in the import ID: the read path's in order, then those that a search matches. */
  keys: string[];
  /** A field that shows whether the object is still being worked on. */
  status?: Status;
  /** A field that marks the object as deleted: by one of these values, or else by any that is not empty. */
  softDelete?: { at: Place; values: string[] };
  ambiguities: Ambiguity[];
  /** What the rules chose for it. A setting that overrules one of these leaves it as it is. */
  decisions: Decision[];
}

export interface Status {
  at: Place;
  pending: string[];
  failed: string[];
}

/** A value that addresses an object or its parent. Each becomes a root attribute. */
export interface Identifier {
  /** Unique within the object, and in the API's spelling. A value with several names takes the one in the create. */
  name: string;
  role: "parent" | "key";
  schema: Schema;
  description?: string;
  /** Its place in the create's request, if the user gives it there. */
  sent?: Place;
  /** The property of an update's request that changes or repeats it. */
  updated?: string;
  /** The update finds the object by `updated`, having it nowhere in its URL, and so cannot change it. */
  fixed?: boolean;
  /**
   * Its place in the object that is read, or else in the create's response; empty when the element of a list
   * is the value itself. One that no create binds, with neither this nor `sent`, comes from the `Location` header.
   */
  returned?: Place;
  /** The spec does not say where a create tells it, so the provider looks for it and confirms it by a read. */
  isSought?: boolean;
  /** It helps to name a link's other end, as `type` and `server.id` do, and stands for the object that holds it. */
  end?: { optional: boolean };
  /** The value holds slashes that are part of the path. */
  spansSegments?: boolean;
  /** The calls take it in their query or their body. */
  isArgument?: boolean;
}

/** An operation in its role for one object. */
export interface Step {
  operation: Operation;
  /** From each path parameter, and each other parameter or argument that carries an identifier, to its name. */
  bindings: ReadonlyMap<string, string>;
  /** A body that holds arguments, and not the object. Its fields are filled in as parameters are. */
  arguments?: Content;
  /**
   * `schema` is that of the object, inside the envelope `wrap`. It need not be an object schema. `beside` names the
   * fields outside the envelope, which are filled in as parameters are.
   */
  request?: { content: Content; wrap: Place; schema: Schema; beside?: string[] };
  /**
   * `schema` is that of the object, inside the envelope `unwrap`. For a list or a search, `unwrap` leads to
   * the list and `schema` is its element's. `beside` holds the object's own fields that lie outside the envelope.
   */
  response?: { unwrap: Place; schema: Schema; beside?: ReadonlyMap<string, Schema> };
  /** For a read that searches a list: the identifiers that pick the object out. */
  match?: string[];
  /** The read is of a link's parent, which has one such link at most, and shows it in the fields of `match`. */
  exclusive?: boolean;
  paging?: Paging;
  mask?: { in: "query" | "body"; name: string };
  job?: Job;
  /** What the settings say to wait on after this call, in the place of the object's status. False is for nothing. */
  status?: Status | false;
  /** For a field update whose body is more or less than the object's fields. `request` then has just those that it sets. */
  setter?: Setter;
}

export interface Setter {
  /** From a field of the step's request to its place in the body, where that is another. The empty place is all of it. */
  places: ReadonlyMap<string, Place>;
  companions: Companion[];
  /** The field of the body that holds all of those. */
  envelope?: string;
  /** The names at the top of the body, its companions' among them, that the call takes in its query instead. */
  inQuery?: string[];
  /** The call is one of a pair. It is made when its field becomes true or gets a value, or when it is to lose that. */
  when?: "Set" | "Cleared";
}

/** A field of a call that it does not change. With no source for its value, it is a setting of the resource. */
export interface Companion {
  name: string;
  schema: Schema;
  required: boolean;
  constant?: string;
  /** The identifier or the object's field that it repeats. */
  identifier?: string;
  field?: string;
}

export interface DoubtedUpdate {
  /** One call, or the two of a pair. */
  operations: string[];
  fields: string[];
  why: string;
}

export interface Paging {
  by: "page" | "offset" | "cursor" | "next-link" | "single";
  parameter?: string;
  /** The parameters are fields of the request's body. */
  inBody?: boolean;
  /** The query parameter whose object holds them, at the places that their names are. */
  within?: Parameter;
  fromZero?: boolean;
  /** The first page is asked for with no number, since it may be 0 or 1. */
  bareStart?: boolean;
  size?: { parameter: string; value: number };
  next?: Place;
  total?: Place;
}

/** An operation or action object that a write answers with. The places after `unwrap` are within the job. */
export interface Job {
  /** The place of the job, or of a list of jobs, in the write's response. */
  at: Place;
  /** The path to poll. `{name}` and `{+name}` stand for a property of the job, or else for an identifier. */
  path: string;
  operation?: Operation;
  unwrap: Place;
  status: Place;
  done: string[];
  failed: string[];
  error?: Place;
  result?: Place;
}

/** A choice that the evidence does not settle. The first option is the one taken. */
export interface Ambiguity {
  /** An option is a field's dotted path for `key`, and an operation's id for `update`. */
  about: "key" | "update";
  options: { value: string; evidence: string }[];
}

/** Something that can only be read, or a list: one data source. */
export interface FoundDataSource {
  /** The id of its operation. */
  id: string;
  name: string;
  /** As that of an object. */
  pathName?: string;
  description?: string;
  tag?: string;
  read: Step;
  /** The path's parameters. */
  identifiers: Identifier[];
  isList: boolean;
  /** The id of the object whose instances the list holds. */
  of?: string;
  /** Why a plan may not call it, as a whole sentence. */
  acts?: string;
  /** The id of the withheld object whose read this is. */
  insteadOf?: string;
  decisions: Decision[];
}

/** An object as the configuration or the spec's extensions state it. What is absent is inferred. */
export interface Outline {
  name: string;
  kind?: ApiObject["kind"];
  creates: [StepOutline, ...StepOutline[]];
  read?: StepOutline;
  update?: StepOutline;
  fieldUpdates?: StepOutline[];
  delete?: StepOutline;
  /** The field that fills the item path's last parameter. */
  key?: Place;
}

export interface StepOutline {
  operation: Operation;
  wrap?: Place;
  unwrap?: Place;
  /** The fields that pick the object out of a list. */
  match?: string[];
  /** From a parameter's name to the field that supplies it. */
  parameters?: Record<string, string>;
  /** Its body is no JSON Patch, whatever its schema looks like. */
  isPlain?: boolean;
  /** Each field of its body is an attribute, and none is taken for a setting or for another of the object's. */
  isLiteral?: boolean;
  /** Its envelopes are those that the probe saw, which the spec may lack or contradict. */
  isSeen?: boolean;
}
