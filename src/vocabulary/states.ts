// The words for states. Each list answers its own question, so they are not merged.
// Those with no `i` flag are matched against a value in the form that `flat` gives.

/** A job has succeeded. */
export const JOB_DONE = /^(done|success|successful|succeeded|completed?|finished|ok)$/;
/** A job has ended without success. */
export const JOB_FAILED = /^(error|errored|failed|failure|cancell?ed|aborted|timedout|timeout)$/;

/** The server is still working on an object. */
export const WORKING =
  /^(creating|provisioning|initiali[sz]ing|updating|deploying|building|starting|resizing|migrating|rebuilding|upgrading|modifying|configuring|deleting)$/;
/** These may as well mean a wait for a person, so they count only beside a value that cannot. */
export const WAITING = /^(pending|queued|accepted|inprogress|new)$/;
/** The work on an object has failed. */
export const FAILED = /^(failed|error|errored|failure)$|^(create|creation|provisioning|update)(failed|error)$/;
/** An object is deleted, although it can still be read. */
export const GONE = /^(deleted|destroyed|terminated)$/;

/** A name or a value that marks a deletion. It is wider than `GONE`, since the probe has just deleted the object. */
export const DELETED = /delet|remov|terminat|destroy|trash|purg|^(none|gone)$/i;

/** A status that the mock does not give to a finished object. */
export const UNSETTLED = /unspecified|unknown|delet|destroy|terminat/i;
