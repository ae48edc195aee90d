// A state is upgraded only from a release. The CLI refuses one whose identity has other attributes, and blames the provider.
import type { ProviderModel } from "../model/provider-model.js";
import { importKeysOf } from "../model/tree.js";
import { importIdText } from "../report/text.js";
import type { Lock } from "../write/index.js";

/** Says what to do with a state from the last `generate`, for each unreleased resource that has another key now. */
export function changedKeyNotes(model: ProviderModel, lock: Lock | undefined): string[] {
  const released = new Set(lock?.release?.schema.resources.map(({ key }) => key));
  return model.resources.flatMap((resource) => {
    const [was, now] = [lock?.calls?.resources[resource.key]?.keys ?? [], importKeysOf(resource)];
    const isSame = was.length === now.length && was.every((key) => now.includes(key));
    if (isSame || was.length === 0 || now.length === 0 || released.has(resource.key)) return [];
    return (
      `${model.name}_${resource.name} is now known by ${importIdText(now)}, not ${importIdText(was)}. It was never released, ` +
      'so no state is upgraded. If you have applied one, run "terraform state rm" on it, and import it again.'
    );
  });
}
