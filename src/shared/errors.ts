/** The exit codes of the command line. */
export const ExitCode = { failed: 1, badInput: 2, questionsOpen: 3, breaking: 4 } as const;

/** A failure that the user can mend. The command line prints its message and no stack trace. */
export class TfsmithError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
    this.exitCode = exitCode;
  }
}

/** Bad usage, a bad spec or a bad configuration. The message names the cause and its place. */
export class InputError extends TfsmithError {
  constructor(message: string, options?: ErrorOptions) {
    super(message, ExitCode.badInput, options);
  }
}
