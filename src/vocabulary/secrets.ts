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
/** More fields that are hidden. A map may have such keys, so the runtime does not know them. */
export const SECRET_FIELD = new RegExp(
  `(^|_)(${[
    "(stream|sdk|mobile|server|webhook|consumer|activation|recovery|delete|sharing|ingest(ion)?|preshared|fcm|gcm)_keys?",
    "(auth|recovery|backup|activation|access|install|invite|enrollment)_codes?",
    "(password|passphrase|secret)_(confirm(ation)?|change|again|repeat)(_confirmation)?",
    "service_account_json",
    "(recovery|security|secret)_answer",
    "key_(material|private)",
    "(card_number|cvv|cvc|card_verification_code)",
  ].join(
    "|",
  )})$|^(encrypted|secure|secret|sensitive)_(\\w+_)?(value|data|text|content|payload|settings|config|variables|env)$`,
);
/** A name that says something about a secret, whatever its description calls it. */
export const ABOUT_SECRET =
  /(^|_)(ids?|uu?id|sid|names?|refs?|arn|type|kind|url|uri|endpoint|at|on|date|time|policy|method|mode|path|file|header|field|claim|prefix|hint|label|description|version|status|state|scopes?)$/;
/** Keys and tokens of another kind: public ones, places in a list, and counts. */
export const NOT_SECRET =
  /(^|_)(public|page|next|skip|pagination|continuation|sync|idempotency|cancellation|dead_letter)_|(^|_)(total|max|input|output)_(\w+_)?tokens$/;
/** A secret even after a word of `NOT_SECRET`, as in sync_password. */
export const PASSWORD_NAME = /(password|passwd|pwd|passphrase|passcode|secret)$/;

/** A field that the probe never clears. It is wider than `SECRET_NAME`, since a wrong guess only costs an experiment. */
export const MAYBE_SECRET_NAME = /(^|_)(keys?|secret|token|password|passphrase|credentials?|certificate)($|_)/;

/** An object that is a credential, and so may be an ephemeral resource. */
export const CREDENTIAL = /(^|_)(token|key|credential|password|secret|session|kubeconfig)$/;

/** The extensions with which specs mark a secret for no generator in particular. */
export const SECRET_MARKS = ["x-sensitive", "x-secret", "x-encrypted"];
