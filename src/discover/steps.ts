interface Steps<Step> {
  creates: readonly Step[];
  read?: Step;
  update?: Step;
  fieldUpdates?: readonly Step[];
  delete?: Step;
}

/** All the steps of an object, or of its outline. */
export function stepsOf<Step>({ creates, read, update, fieldUpdates = [], delete: remove }: Steps<Step>): Step[] {
  return [...creates, read, update, ...fieldUpdates, remove].filter((step) => step !== undefined);
}
