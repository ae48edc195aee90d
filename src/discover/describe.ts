import type { Operation, Schema, Spec } from "../load/spec.js";
import type { Decision } from "../shared/decision.js";
import { InputError } from "../shared/errors.js";
import { flat, stem, words } from "../vocabulary/words.js";
import { batchAnswerOf, batchedIn, singleIn } from "./bodies/batches.js";
import {
  elementSentBy,
  isMask,
  isRemark,
  loneObjectIn,
  objectIn,
  objectSentBy,
  type Placed,
} from "./bodies/envelopes.js";
import {
  answersWith,
  fieldsOf,
  hasFields,
  isScalar,
  isUntyped,
  narrowed,
  requestOf,
  responseOf,
  schemaAt,
  sharedFields,
} from "./bodies/fields.js";
import { fileParts, isDownload, needsFile, takesOneFile } from "./bodies/media.js";
import { pagingOf } from "./bodies/paging.js";
import { patchIn, patchInference } from "./bodies/patches.js";
import { objectShownBy, withKeyBeside } from "./bodies/returned.js";
import { objectSentBeside } from "./bodies/sent-beside.js";
import { lacksBody, omittedBodyOf, undeclaredBodyOf } from "./bodies/undeclared.js";
import { dotted, ruled } from "./decisions.js";
import type { ApiObject, Identifier, Outline, Place, Step, StepOutline } from "./findings.js";
import { jobOf, seemsJob } from "./jobs.js";
import { addressPartsOf } from "./keys/address-parts.js";
import { isKeyedByArguments, withoutArguments } from "./keys/arguments.js";
import type { Evidence } from "./keys/evidence.js";
import { exclusiveLinkOf } from "./keys/exclusive-link.js";
import { keyInference, type Resolved, resolveIdentifiers, soughtKeyInference } from "./keys/identifiers.js";
import { searchOf } from "./keys/search.js";
import { positionsIn, trailingParameters } from "./keys/slots.js";
import { manifestHolderOf } from "./manifests.js";
import { obstacleTo } from "./obstacles.js";
import { argumentsIn, bodyArgumentsOf, procedureOf } from "./procedures.js";
import { nounOf, parametersIn, routesOf, segmentsOf } from "./routes.js";
import { subjectOf } from "./setters/counterparts.js";
import { asSetter } from "./setters/setter.js";
import { softDeleteOf, statusDecisions, statusOf } from "./status.js";
import {
  envelopeOf,
  jobInference,
  maskInference,
  matchOf,
  type StepInferences,
  stepDecisions,
} from "./step-decisions.js";
import { stepsOf } from "./steps.js";

/** Works out how the stated operations fit together. Throws an InputError that says why if they do not. */
export function describeObject(spec: Spec, outline: Outline): ApiObject {
  for (const step of stepsOf(outline)) checkUsable(step, step === outline.read || step === outline.delete);
  if (outline.delete && needsFile(outline.delete.operation))
    throw new InputError(`${outline.delete.operation.id} works on a file that it is sent, so it removes no object`);
  const [first, ...others] = outline.creates;
  const create = first.operation;
  const read = outline.read?.operation;
  const kind = outline.kind ?? kindOf(outline);

  const isBatch = kind === "owned" && batchedIn(create, read) !== undefined;
  const batched = (step: StepOutline) =>
    isBatch && step !== outline.delete && requestOf(step.operation)?.encoding !== "json-patch"
      ? batchedIn(step.operation, read)
      : kind === "owned" && outline.creates.includes(step)
        ? singleIn(step.operation)
        : undefined;
  const undeclaredBy = ({ operation }: StepOutline) =>
    kind === "singleton"
      ? undeclaredBodyOf(operation, read)
      : kind === "owned" && create.method === "POST" && operation !== outline.delete?.operation
        ? omittedBodyOf(routesOf(spec), operation, read)
        : undefined;
  const borrowsBody = (step: StepOutline) =>
    kind === "owned" && step === outline.update && lacksBody(step.operation, create);
  const sentBy = (step: StepOutline | undefined, like?: Schema): Placed | undefined => {
    if (!step) return undefined;
    const borrowed = borrowsBody(step) ? sentBy(first, like) : undefined;
    if (borrowed) return { place: step.wrap ?? borrowed.place, schema: borrowed.schema, why: borrowed.why };
    const undeclared = undeclaredBy(step);
    if (undeclared) return { place: step.wrap ?? [], schema: undeclared.schema };
    const flanked = kind === "owned" && step !== outline.delete ? objectSentBeside(step.operation, like) : undefined;
    if (flanked && dotted(step.wrap ?? flanked.place) === dotted(flanked.place))
      return step.wrap ? { ...flanked, why: undefined } : flanked;
    const usual = step.isSeen && step.wrap ? objectSentBy(step.operation, like) : undefined;
    if (usual && step.wrap) return { place: step.wrap, schema: usual.schema };
    if (step.wrap) return stated(step.operation, requestOf(step.operation)?.schema, step.wrap, "request");
    const isElement = kind === "association" && step.operation !== outline.update?.operation;
    const found = (isElement ? elementSentBy(step.operation) : batched(step)) ?? objectSentBy(step.operation, like);
    // A server that parses the stream itself declares bytes. They are taken to be the object as it reads.
    const isOpen = found?.schema.format === "binary" && !takesOneFile(step.operation);
    return isOpen && like && kind !== "association" && step !== outline.delete ? { ...found, schema: like } : found;
  };
  const isItem = kind === "owned" && read !== undefined && trailingParameters(read).length > 0;
  const answerOf = (step: StepOutline | undefined, like?: Schema): Placed | undefined => {
    if (!step) return undefined;
    const { operation, unwrap } = step;
    const listed = isBatch ? batchAnswerOf(operation, like ?? added?.schema) : undefined;
    const lone = listed ?? (isItem ? loneObjectIn(operation, added?.schema) : undefined);
    if (lone && !unwrap) return lone;
    const byInputs = objectShownBy(operation, kind === "association" ? undefined : create);
    const usual = like ? objectIn(operation, like) : byInputs;
    if (usual && unwrap && step.isSeen) return { place: unwrap, schema: usual.schema };
    const found = unwrap ? stated(operation, responseOf(operation), unwrap, "response") : usual;
    const isSame = byInputs?.beside && dotted(byInputs.place) === dotted(found?.place ?? []);
    return isSame ? { ...byInputs, why: found?.why } : withKeyBeside(operation, found);
  };

  const added = sentBy(first);
  const removed = kind === "association" ? sentBy(outline.delete) : undefined;
  const link =
    kind === "association" && outline.read && outline.delete
      ? exclusiveLinkOf(create, outline.read, outline.delete.operation)
      : undefined;
  const named = removed && !isUntyped(removed.schema) && !link ? removed : undefined;
  const parts = [...addressPartsOf(routesOf(spec), outline, kind, added, named), ...(link?.ends ?? [])];
  const search = link
    ? { list: link.parent, by: link.ends }
    : outline.read && searchOf(outline.read, create, parts, added?.schema);
  const byArguments = parts.some(({ isArgument }) => isArgument);
  const shown = search?.list ?? answerOf(outline.read, byArguments ? added?.schema : undefined);
  const like = [shown?.schema, answerOf(first)?.schema].find(hasFields);
  const sent = sentBy(first, like);
  const job = jobOf(spec, { operation: create, bindings: ownNames(create) }, read)?.value;
  const answersJob = job?.at.length === 0;
  const answered = answersJob ? undefined : answerOf(first, hasFields(shown?.schema) ? shown?.schema : undefined);

  const evidence: Evidence = {
    kind,
    creates: [create, ...others.map((step) => step.operation)],
    read,
    sent: sent && withoutFiles(sent.schema, create),
    answered: answered?.schema,
    shown: shown?.schema,
    updated: withoutArguments(sentBy(outline.update, like), outline.update?.operation, parts),
    searched: search?.by ?? [],
    sendsKey:
      sent !== undefined &&
      !takesOneFile(create) &&
      isScalar(sent.schema) &&
      (sent.place.at(-1) === "-" || sent.schema.type !== undefined),
    answersOther: isParentOf(create, answered) || (answersJob && !job.result),
    beside: answered?.beside,
    mayBeJob: seemsJob(create, answered, sent?.schema, shown?.schema),
    hasResult: job?.result !== undefined,
    isWritten:
      outline.delete !== undefined || (outline.update !== undefined && outline.update.operation.method !== "POST"),
  };
  const resolved = resolveIdentifiers(parts, evidence);
  const identifiers = [...new Set(resolved.map(({ identifier }) => identifier))];
  for (const { identifier, part } of resolved) {
    if (part.isArgument) identifier.isArgument = true;
    if (outline.update && identifier.updated && !isAddressed(outline.update.operation, resolved))
      identifier.fixed = true;
  }
  const awaitsKey = resolved.some(({ part, identifier }) => !part.uses.has(create) && !identifier.sent);
  const match = search?.by.flatMap((part) => resolved.find((each) => each.part === part)?.identifier.name ?? []);

  /** What an association's calls answer with is mostly the member, whose fields are not the link's. */
  const ownPart = (found: Placed | undefined): Step["response"] => {
    if (!found) return undefined;
    const whole = { unwrap: found.place, schema: found.schema, ...(found.beside && { beside: found.beside }) };
    if (kind !== "association" || isScalar(found.schema)) return whole;
    const keys = identifiers.flatMap(({ returned }) => returned?.[0] ?? []);
    const own = [...keys, ...sharedFields(found.schema, sent?.schema)].filter((name) =>
      fieldsOf(found.schema).has(name),
    );
    return own.length > 0 ? { ...whole, schema: narrowed(found.schema, own) } : undefined;
  };

  const inferences = new Map<Step | undefined, StepInferences>();
  const write = (step: StepOutline, isUpdate = false): Step => {
    const { operation } = step;
    const bindings = bindingsOf(operation, resolved);
    // The body of a manifest's delete holds options, whose `kind` is not the object's.
    const takesOptions = step === outline.delete && manifestHolderOf({ kind, identifiers }) !== undefined;
    const listsKeys = bodyArgumentsOf(operation).some(({ name, schema }) => schema.items && bindings.has(name));
    const takesArguments = (byArguments || listsKeys) && step === outline.delete;
    const declared =
      undeclaredBy(step) ??
      (takesOptions || takesArguments ? undefined : requestOf(borrowsBody(step) ? create : operation));
    const mayBePatch = declared?.encoding === "json-patch" || (isUpdate && !step.isPlain);
    const patchAt = mayBePatch ? patchIn(operation) : undefined;
    // A JSON Patch lists changes to the object, so its own schema says nothing of the fields.
    const patched = patchAt && (hasFields(sent?.schema) || !shown ? sent : shown);
    const content = declared && patched ? { ...declared, encoding: "json-patch" as const } : declared;
    const body: Placed | undefined = patched
      ? { place: step.wrap ?? patchAt, schema: patched.schema }
      : sentBy(step, like);
    const foundJob = jobOf(spec, { operation, bindings }, read);
    const job = foundJob?.value;
    const answer = job?.at.length === 0 || step === outline.delete ? undefined : answerOf(step, like);
    const tellsNothing = isParentOf(operation, answer) || (kind === "association" && !awaitsKey);
    const isObject = answer && (step.unwrap || (!tellsNothing && isAnswerOf(answer.schema, like, identifiers)));
    const response = isObject ? ownPart(answer) : undefined;
    const beside = response && !isUpdate && kind === "owned" ? fieldsBeside(operation, response, job?.at) : undefined;
    const mask = isUpdate ? maskOf(operation) : undefined;
    const asked = step === outline.delete && body?.place.length === 0 ? askedBy(operation, [sent, shown]) : undefined;
    const written: Step = {
      operation,
      bindings,
      ...(takesArguments && argumentsIn(operation)),
      request: content &&
        body && {
          content,
          wrap: body.place,
          schema: body.schema,
          ...(body.beside && { beside: [...body.beside.keys()] }),
          ...(asked?.length && { beside: asked }),
        },
      response:
        response && beside?.size ? { ...response, beside: new Map([...(response.beside ?? []), ...beside]) } : response,
      mask,
      job,
    };
    inferences.set(written, {
      wrap: written.request && envelopeOf("request", operation, body),
      unwrap: response && envelopeOf("response", operation, answer),
      mask: maskInference(written),
      sends: isUpdate ? patchInference(operation) : undefined,
      job: jobInference(foundJob),
    });
    return written;
  };

  const readStep = (operation: Operation): Step => {
    // Where the spec describes no answer, the object is taken to read as it was written.
    const isUndescribed =
      !isDownload(operation, create) &&
      kind !== "association" &&
      (!shown || isUntyped(shown.schema)) &&
      !answersWith(operation, "204");
    const assumed = isUndescribed ? [answered, sent].find((each) => hasFields(each?.schema)) : undefined;
    const found = assumed
      ? { ...(shown && (search || shown.place.length) ? shown : assumed), schema: assumed.schema }
      : shown;
    const response = shown?.schema.items && !search && !sent?.schema.items ? undefined : ownPart(found);
    const paging = search && !link ? pagingOf(operation) : undefined;
    const bindings = bindingsOf(operation, resolved);
    const step = {
      operation,
      bindings,
      ...(byArguments && argumentsIn(operation)),
      response,
      match,
      paging,
      ...(link && { exclusive: true }),
    };
    const why =
      assumed && !search && !shown?.place.length
        ? "which is not described, the create's envelope is expected"
        : found?.why;
    inferences.set(step, {
      unwrap: response && found && envelopeOf("response", operation, { ...found, why }),
      match: outline.read?.match ? undefined : matchOf(step, identifiers),
    });
    return step;
  };

  const steps = {
    creates: [write(first), ...others.map((step) => write(step))] satisfies ApiObject["creates"],
    read: read && readStep(read),
    update: outline.update && write(outline.update, true),
    delete: outline.delete && write(outline.delete),
  };
  const subject = subjectOf({ ...steps, identifiers });
  const setters = (outline.fieldUpdates ?? []).map(({ operation }) => operation);
  const fieldUpdates = (outline.fieldUpdates ?? []).map((step) => {
    const declared = write(step, true);
    const isLiteral = (step.isLiteral && !step.operation.whole) || step.wrap !== undefined;
    return isLiteral ? declared : asSetter(declared, setters, subject);
  });
  for (const identifier of identifiers) {
    const rename = fieldUpdates.map((step) => renamedBy(step, identifier)).find(Boolean);
    if (rename) identifier.updated ??= rename;
  }
  const requests = [...steps.creates, steps.update].flatMap((step) => step?.request?.schema ?? []);
  const object = kind === "association" ? undefined : steps.read?.response?.schema;
  const status = statusOf(object, requests, answersWith(create, "202"));
  const softDelete = outline.delete && softDeleteOf(object, requests);
  const inRole = (role: string, ...all: (Step | undefined)[]) =>
    stepDecisions(
      role,
      all.map((step) => inferences.get(step) ?? {}),
    );
  return {
    id: create.id,
    name: outline.name,
    kind,
    tag: create.tags[0],
    description: object?.description ?? create.summary,
    creates: steps.creates,
    read: steps.read,
    update: steps.update,
    fieldUpdates,
    delete: steps.delete,
    identifiers,
    keys: keysOf(steps, resolved),
    status: status?.value,
    softDelete: softDelete?.value,
    ambiguities: resolved.flatMap(({ ambiguity }) => ambiguity ?? []),
    decisions: [
      ...(outline.kind ? [] : kindDecision(kind, create)),
      ...ruled("key", keyInference(resolved, evidence)),
      ...ruled("create.key_at", soughtKeyInference(resolved, evidence)),
      ...inRole("create", ...steps.creates),
      ...inRole("read", steps.read),
      ...inRole("update", steps.update),
      ...inRole("delete", steps.delete),
      ...statusDecisions(status, softDelete),
    ],
  };
}

/** The least that `describeObject` needs in order to describe the object again. */
export function outlineOf(object: ApiObject): Outline {
  const step = ({ operation }: Step): StepOutline => ({ operation });
  const [first, ...others] = object.creates;
  return {
    name: object.name,
    kind: object.kind,
    creates: [step(first), ...others.map(step)],
    read: object.read && step(object.read),
    update: object.update && step(object.update),
    fieldUpdates: object.fieldUpdates.map(step),
    delete: object.delete && step(object.delete),
  };
}

/** What the DELETE of an item requires in its body and the object does not have, such as who takes over from a user. */
function askedBy(remove: Operation, sides: readonly (Placed | undefined)[]): string[] {
  if (remove.method !== "DELETE" || !remove.path.endsWith("}")) return [];
  const isKnown = (name: string) =>
    remove.parameters.some((one) => one.name === name) || sides.some((side) => fieldsOf(side?.schema).has(name));
  return bodyArgumentsOf(remove)
    .filter(({ name, required, schema }) => required && isScalar(schema) && schema.enum?.length !== 1 && !isKnown(name))
    .map(({ name }) => name);
}

function kindOf(outline: Outline): ApiObject["kind"] {
  const { creates, update, delete: remove } = outline;
  const [{ operation }] = creates;
  if (procedureOf(operation)?.verb === "create" && isKeyedByArguments(outline)) return "owned";
  if (!remove) return update?.operation === operation ? "singleton" : "owned";
  const removesByBody = remove.operation.method !== "DELETE" || requestOf(remove.operation);
  return removesByBody || (!requestOf(operation) && operation.method === "PUT") ? "association" : "owned";
}

function kindDecision(kind: ApiObject["kind"], { id, pointer }: Operation): Decision[] {
  const evidence = {
    owned: `nothing says that ${id} creates an association or updates a singleton`,
    singleton: `${id} is its update too, and it has no delete`,
    association: "it is added by a PUT with no body, or removed by something other than a plain DELETE",
  }[kind];
  return ruled("kind", { rule: "kind-from-calls", value: kind, confidence: "likely", evidence, pointer });
}

function checkUsable({ operation }: StepOutline, needsNoBody: boolean): void {
  const obstacle = obstacleTo(operation, needsNoBody);
  if (obstacle) throw new InputError(obstacle);
}

/** A stated envelope may be one that the spec leaves out. The spec's schema is then the object's. */
function stated(operation: Operation, root: Schema | undefined, place: Place, side: string): Placed | undefined {
  if (!root) return undefined;
  const schema = schemaAt(root, place);
  if (!schema && fieldsOf(root).has(place[0] ?? "")) {
    throw new InputError(`the ${side} of ${operation.id} has nothing at "${place.join(".")}"`);
  }
  return { place, schema: schema ?? root };
}

/** An upload is never a key, though a path's parameter may well be called `file` too. */
function withoutFiles(sent: Schema, create: Operation): Schema {
  const files = fileParts(create);
  const others = [...fieldsOf(sent).keys()].filter((name) => !files.includes(name));
  return files.length > 0 ? narrowed(sent, others) : sent;
}

const ownNames = (operation: Operation) => new Map(parametersIn(operation.path).map((name) => [name, `_${name}`]));

/** The call's URL holds one of the object's own keys. */
function isAddressed(operation: Operation, resolved: Resolved[]): boolean {
  return resolved.some(({ part, identifier }) => identifier.role === "key" && part.uses.has(operation));
}

/** The field, such as `new_name`, by which a call of its own changes a key that the user chose. */
function renamedBy({ request }: Step, { role, sent, returned }: Identifier): string | undefined {
  const names = role === "key" && sent ? [sent, returned ?? []].map((place) => flat(place.join())) : [];
  return [...fieldsOf(request?.schema).keys()].find((field) => names.includes(flat(field).replace(/^new/, "")));
}

function bindingsOf(operation: Operation, resolved: Resolved[]): Map<string, string> {
  const bindings = new Map<string, string>();
  for (const { part, identifier } of resolved) {
    const parameter = part.uses.get(operation);
    if (parameter !== undefined) bindings.set(parameter, identifier.name);
  }
  return bindings;
}

/** The answer is wrapped in the name of one of the path's parents, and not in the object's own. */
function isParentOf(operation: Operation, answer: Placed | undefined): boolean {
  const wrapper = stem(answer?.place.at(-1) ?? "");
  const own = stem(nounOf(segmentsOf(operation)));
  return (
    wrapper !== "" &&
    wrapper !== own &&
    !trailingParameters(operation).length &&
    positionsIn(operation).some(({ noun }) => stem(noun) === wrapper)
  );
}

/** A write may answer with no more than a message, or with the parent. */
function isAnswerOf(answer: Schema, object: Schema | undefined, identifiers: ApiObject["identifiers"]): boolean {
  if (!hasFields(answer)) return false;
  if (identifiers.some(({ role, returned }) => role === "key" && returned?.length && schemaAt(answer, returned)))
    return true;
  return sharedFields(answer, object).some((name) => !isRemark(name));
}

/** What a create answers beside its envelope, such as a first password. */
function fieldsBeside(
  operation: Operation,
  { unwrap, schema }: NonNullable<Step["response"]>,
  job?: Place,
): Map<string, Schema> {
  const outer = unwrap.length > 0 ? [...fieldsOf(responseOf(operation))] : [];
  return new Map(
    outer.filter(
      ([name, field]) =>
        name !== unwrap[0] &&
        name !== job?.[0] &&
        !isRemark(name) &&
        !fieldsOf(schema).has(name) &&
        !/^(status|actions?)$/.test(words(name).at(-1) ?? "") &&
        !field.items,
    ),
  );
}

function maskOf(operation: Operation): Step["mask"] {
  const parameter = operation.parameters.find((each) => each.in === "query" && isMask(each.name));
  if (parameter) return { in: "query", name: parameter.name };
  const name = [...fieldsOf(requestOf(operation)?.schema).keys()].find(isMask);
  return name === undefined ? undefined : { in: "body", name };
}

/** The import ID holds the read's parameters, then what a search matches, then what only a write needs. */
function keysOf(steps: Pick<ApiObject, "creates" | "read" | "update" | "delete">, resolved: Resolved[]): string[] {
  const inOrder = (step?: Step) =>
    step
      ? [...parametersIn(step.operation.path).map((name) => step.bindings.get(name)), ...step.bindings.values()].filter(
          (name) => name !== undefined,
        )
      : [];
  const { read, update, delete: remove, creates } = steps;
  const identifiers = resolved.map(({ identifier }) => identifier);
  const written = [...inOrder(remove), ...inOrder(update)];
  if (!read) {
    const own = identifiers.filter(({ role }) => role === "key").map(({ name }) => name);
    return [...new Set([...(written.length > 0 ? written : inOrder(creates[0])), ...own])];
  }
  const isRead = (name: string) =>
    identifiers.some((each) => each.name === name && each.returned && schemaAt(read.response?.schema, each.returned));
  return [...new Set([...inOrder(read), ...(read.match ?? []), ...written.filter((name) => !isRead(name))])];
}
