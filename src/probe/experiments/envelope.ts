// An envelope that the spec has wrong. The provider is built again with each finding, which proves it.
import { dotted } from "../../discover/decisions.js";
import { wordsOf } from "../../model/spelling.js";
import type { Reply } from "../driver.js";
import { movedTo } from "../envelopes.js";
import type { Subject } from "../experiment.js";
import { line, note, type ProbedResource, type Trial } from "../probed-resource.js";

const where = (place: string) => (place ? `inside ${place}` : "with no envelope");

export function noteEnvelope(probed: ProbedResource, { made }: Subject): void {
  const { resource } = probed;
  const { created, entry, readAt } = made;
  const createdAt = movedTo(resource, created.document, resource.create[0]?.unwrap ?? [], entry.mark);
  if (createdAt && resource.finding.creates[0].response) {
    const unwrap = dotted(createdAt);
    note(probed, "envelope", undefined, `a create answers with the object ${where(unwrap)}`, [line(probed, created)], {
      create: { unwrap },
    });
  }
  if (!readAt || !made.read) return;
  const unwrap = dotted(readAt);
  // The provider reads the object after an update, and so does not rely on that answer.
  note(probed, "envelope", undefined, `a read answers with the object ${where(unwrap)}`, [line(probed, made.read)], {
    read: { unwrap },
  });
}

/** After every create was refused: the server may miss an envelope, or a field that it was sent inside one. */
export function noteRequestEnvelope(probed: ProbedResource, { reply, sent }: Trial): void {
  const { name, attributes, create, finding } = probed.resource;
  const present = dotted(create[0]?.wrap ?? []);
  const isOwn = (word: string) => attributes.some((one) => one.name === word);
  const missed = [name, name.split("_").at(-1) as string, "data"].find(
    (word) => !isOwn(word) && word !== present && isMissed(word, reply),
  );
  const wrap = missed ?? (present && Object.keys(sent).some((field) => isMissed(field, reply)) ? "" : undefined);
  if (wrap === undefined) return;
  const isAlike = finding.update?.request && dotted(finding.update.request.wrap) === present;
  note(probed, "envelope", undefined, `a create takes the object ${where(wrap)}`, [line(probed, reply)], {
    create: { wrap },
    ...(isAlike && { update: { wrap } }),
  });
}

function isMissed(name: string, { complaint }: Reply): boolean {
  const words = `_${wordsOf(complaint)}_`;
  const isLast = words.endsWith(`_${name}_`) && /_(missing|expected|required)_/.test(words);
  return isLast || new RegExp(`_${name}_((is|field|parameter|key)_)*(missing|required)_`).test(words);
}
