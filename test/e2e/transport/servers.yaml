provider:
  servers:
    vault_endpoint: /vault
  routes:
    "* /safes*": { server: vault_endpoint, credentials: [digest] }
  auth:
    - { type: bearer }
    - { type: digest }
    - { type: oauth2, token_url: /v1/token, refresh_url: /v1/refresh }
