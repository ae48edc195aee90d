// The words for secrets, matched against snake_case names. Each list answers its own question, so they are not merged.

/**
 * A field that is hidden. Only the end of a name counts: token_url, secret_name and password_policy are about a
 * secret, not one. The runtime has the same rules for the keys of maps, and `secret/testdata/names.json` holds
 * both to them.
 */
export const SECRET_NAME = new RegExp(
  `(^|_)(${[
    "(\\w*password|\\w*passwd|pwd|pass|\\w*passphrase|passcode|\\w*secret|\\w*token|\\w*credential|\\w*apikey|jwt|bearer|totp)s?",
    "(private|secret|api|access|auth|signing|encryption|license|master|shared|account|admin|client|app|application|integration|routing|service|write|primary|secondary|session|subscription|hmac|tls|ssl|cert|tsig)_?keys?",
    "(session|auth)_cookie",
    "authorization(_header)?",
    "(connection|conn)_?(strings?|str|ur[il]s?)",
    "kube_?config",
    "dsn",
    "psk",
  ].join("|")})(\\d+|_(value|data|text|string|hash|pem|json|base|base64|b64|plain|plaintext|v?\\d+))?$`,
);
/** Keys and tokens of another kind: public ones, places in a list, and counts. */
export const NOT_SECRET =
  /(^|_)(public|page|next|skip|pagination|continuation|sync|idempotency|cancellation|dead_letter)_|(^|_)(total|max|input|output)_(\w+_)?tokens$/;
/** A secret even after a word of `NOT_SECRET`, as in sync_password. */
export const PASSWORD_NAME = /(password|passwd|pwd|passphrase|passcode|secret)$/;

/** A field that the probe never clears. It is wider than `SECRET_NAME`, since a wrong guess only costs an experiment. */
export const MAYBE_SECRET_NAME = /(^|_)(keys?|secret|token|password|passphrase|credentials?|certificate)($|_)/;

/** An object that is a credential, and so may be an ephemeral resource. */
export const CREDENTIAL = /(^|_)(token|key|credential|password|secret|session|kubeconfig)$/;
