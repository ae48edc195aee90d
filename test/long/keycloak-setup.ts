// A realm as a user would write it from the generated docs.

/** Written as literals, so that only the provider's schema keeps them out of a plan. */
export const secretsOf = (edition: number) => ({
  smtp: `smtp-quince-${edition}`,
  user: `user-medlar-${edition}`,
  broker: `broker-sloe-${edition}`,
});

/** The second edition changes, adds and removes values, and renames nothing that addresses an object. */
export function setupOf(realm: string, edition: 1 | 2): string {
  const pick = <Value>(first: Value, second: Value) => (edition === 1 ? first : second);
  const secrets = secretsOf(edition);
  return `
resource "keycloak_realm" "shop" {
  realm        = "${realm}"
  enabled      = true
  display_name = "${pick("Shop", "The shop")}"
  smtp_server = {
    host = "${pick("mail", "relay")}.shop.test"
    from = "login@shop.test"
    auth = "true"
    user = "mailer"
    ${pick('replyTo = "help@shop.test"', "")}
  }
  secret_values = { "smtp_server.password" = "${secrets.smtp}" }
}

resource "keycloak_client" "web" {
  realm                        = keycloak_realm.shop.realm
  client_id                    = "web"
  name                         = "${pick("Web", "Web shop")}"
  enabled                      = true
  public_client                = false
  direct_access_grants_enabled = true
  redirect_uris                = ["https://shop.test/back"${pick("", ', "https://beta.shop.test/back"')}]
  attributes = {
    "access.token.lifespan" = "${pick(300, 600)}"
    ${pick('"pkce.code.challenge.method" = "S256"', "")}
  }
}

resource "keycloak_client_scope" "orders" {
  realm       = keycloak_realm.shop.realm
  name        = "orders"
  protocol    = "openid-connect"
  description = "${pick("Orders", "Reading orders")}"
  attributes  = { "include.in.token.scope" = "true" }
}

resource "keycloak_client_default_client_scope" "orders" {
  realm           = keycloak_realm.shop.realm
  client_uuid     = keycloak_client.web.id
  client_scope_id = keycloak_client_scope.orders.id
}

resource "keycloak_client_protocol_mappers_model" "groups" {
  realm           = keycloak_realm.shop.realm
  client_uuid     = keycloak_client.web.id
  name            = "groups"
  protocol        = "openid-connect"
  protocol_mapper = "oidc-group-membership-mapper"
  config = {
    "claim.name"         = "${pick("groups", "teams")}"
    "access.token.claim" = "true"
    "full.path"          = "true"
  }
}

resource "keycloak_role" "reader" {
  realm = keycloak_realm.shop.realm
  name  = "reader"
  ${pick('description = "Reads"', "")}
}

resource "keycloak_role" "manager" {
  realm       = keycloak_realm.shop.realm
  name        = "manager"
  description = "${pick("Manages", "Runs the shop")}"
}

resource "keycloak_client_role" "refund" {
  realm       = keycloak_realm.shop.realm
  client_uuid = keycloak_client.web.id
  name        = "refund"
  description = "${pick("Refunds", "Refunds an order")}"
}

resource "keycloak_role_composite" "reader" {
  realm     = keycloak_realm.shop.realm
  role_name = keycloak_role.manager.name
  role_id   = keycloak_role.reader.id
}

resource "keycloak_role_composite" "refund" {
  realm     = keycloak_realm.shop.realm
  role_name = keycloak_role.manager.name
  role_id   = keycloak_client_role.refund.id
}

resource "keycloak_group" "staff" {
  realm      = keycloak_realm.shop.realm
  name       = "staff"
  attributes = { site = ["${pick("north", "south")}"]${pick(', floor = ["2"]', "")} }
}

resource "keycloak_group" "support" {
  realm     = keycloak_realm.shop.realm
  parent_id = keycloak_group.staff.id
  name      = "${pick("support", "helpdesk")}"
}

resource "keycloak_group_role_mappings_realm_set" "staff" {
  realm    = keycloak_realm.shop.realm
  group_id = keycloak_group.staff.id
  role_ids = [keycloak_role.${pick("reader", "manager")}.id]
}

resource "keycloak_user" "ann" {
  realm          = keycloak_realm.shop.realm
  username       = "ann"
  enabled        = true
  email          = "ann@shop.test"
  email_verified = true
  first_name     = "Ann"
  last_name      = "${pick("Ash", "Birch")}"
  credentials    = [{ type = "password", value = "${secrets.user}", temporary = false }]
}

resource "keycloak_user_group" "ann" {
  realm    = keycloak_realm.shop.realm
  user_id  = keycloak_user.ann.id
  group_id = keycloak_group.support.id
}

resource "keycloak_user_role_mappings_realm" "ann" {
  realm   = keycloak_realm.shop.realm
  user_id = keycloak_user.ann.id
  role_id = keycloak_role.manager.id
}

resource "keycloak_user_role_mappings_client" "ann" {
  realm     = keycloak_realm.shop.realm
  user_id   = keycloak_user.ann.id
  client_id = keycloak_client.web.id
  role_id   = keycloak_client_role.refund.id
}

resource "keycloak_identity_provider_instance" "partner" {
  realm        = keycloak_realm.shop.realm
  alias        = "partner"
  provider_id  = "oidc"
  display_name = "${pick("Partner", "Our partner")}"
  config = {
    clientId         = "shop"
    clientAuthMethod = "client_secret_post"
    authorizationUrl = "https://id.partner.test/auth"
    tokenUrl         = "https://id.partner.test/token"
    ${pick('prompt = "login"', "")}
  }
  secret_values = { "config.clientSecret" = "${secrets.broker}" }
}

data "keycloak_client" "account" {
  realm     = keycloak_realm.shop.realm
  client_id = "account"
}
`;
}
