openapi: 3.1.0
info:
  title: Flags
  version: "1.0"
  description: Turns features on for chosen users.
servers:
  - url: https://flags.example.com
security:
  - apiKey: []
paths:
  /flags:
    post:
      summary: Create a flag
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Flag" }
      responses:
        "201": { $ref: "#/components/responses/Flag" }
  /flags/{name}:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
    get:
      summary: Get a flag
      responses:
        "200": { $ref: "#/components/responses/Flag" }
    patch:
      summary: Change a flag
      requestBody:
        required: true
        content:
          application/merge-patch+json:
            schema: { $ref: "#/components/schemas/FlagSettings" }
      responses:
        "200": { $ref: "#/components/responses/Flag" }
    delete:
      summary: Delete a flag
      responses:
        "204": { description: Deleted. }
components:
  securitySchemes:
    apiKey: { type: apiKey, in: header, name: X-API-Key }
  responses:
    Flag:
      description: The flag.
      content:
        application/json:
          schema:
            type: object
            properties:
              data: { $ref: "#/components/schemas/Flag" }
  schemas:
    FlagSettings:
      type: object
      properties:
        description: { type: [string, "null"] }
        enabled: { type: boolean, default: false }
        rules:
          type: array
          description: Evaluated in order. The first that matches a user decides.
          items:
            type: object
            required: [attribute, values]
            properties:
              attribute: { type: string, examples: [country] }
              values: { type: array, items: { type: string } }
              percentage: { type: number, minimum: 0, maximum: 100 }
        tags: { type: object, additionalProperties: { type: string } }
    Flag:
      $ref: "#/components/schemas/FlagSettings"
      required: [name]
      properties:
        name: { type: string, pattern: "^[a-z][a-z0-9-]*$", description: What code calls the flag. }
        createdBy: { type: string, readOnly: true }
