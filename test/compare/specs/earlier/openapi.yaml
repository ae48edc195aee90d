openapi: 3.0.3
info: { title: Depot, version: "1" }
servers: [{ url: "http://depot.example/v1" }]
security: [{ bearer: [] }]
paths:
  /members:
    post:
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: { type: string }
                send_invite: { type: boolean }
                seed_examples: { type: boolean }
                options: { type: object, additionalProperties: { type: string } }
      responses: { 201: { $ref: "#/components/responses/Member" } }
  /members/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get: { responses: { 200: { $ref: "#/components/responses/Member" } } }
    delete: { responses: { 204: { description: Deleted } } }
  /members/{id}/api-key:
    parameters: [{ $ref: "#/components/parameters/id" }]
    post:
      summary: Generate a new API key, in the place of the old one
      responses:
        200:
          description: The key
          content: { application/json: { schema: { type: object, properties: { api_key: { type: string } } } } }
  /members/{id}/restart:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get: { responses: { 200: { $ref: "#/components/responses/Note" } } }
  /members/{id}/notes:
    parameters: [{ $ref: "#/components/parameters/id" }]
    post:
      requestBody: { $ref: "#/components/requestBodies/Note" }
      responses: { 201: { $ref: "#/components/responses/Note" } }
  /members/{id}/notes/{note_id}:
    parameters:
      - { $ref: "#/components/parameters/id" }
      - { name: note_id, in: path, required: true, schema: { type: string } }
    get: { responses: { 200: { $ref: "#/components/responses/Note" } } }
  /invoices:
    post:
      requestBody: { $ref: "#/components/requestBodies/Note" }
      responses: { 201: { $ref: "#/components/responses/Note" } }
  /invoices/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get: { responses: { 200: { $ref: "#/components/responses/Note" } } }
  /vouchers:
    get:
      responses:
        200:
          description: The vouchers
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Voucher" } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Voucher" } } } }
      responses: { 201: { $ref: "#/components/responses/Voucher" } }
  /vouchers/{code}:
    parameters: [{ name: code, in: path, required: true, schema: { type: string } }]
    get: { responses: { 200: { $ref: "#/components/responses/Voucher" } } }
    delete: { responses: { 204: { description: Deleted } } }
components:
  securitySchemes: { bearer: { type: http, scheme: bearer } }
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  requestBodies:
    Note: { content: { application/json: { schema: { $ref: "#/components/schemas/Note" } } } }
  responses:
    Member: { description: A member, content: { application/json: { schema: { $ref: "#/components/schemas/Member" } } } }
    Note: { description: A note, content: { application/json: { schema: { $ref: "#/components/schemas/Note" } } } }
    Voucher: { description: A voucher, content: { application/json: { schema: { $ref: "#/components/schemas/Voucher" } } } }
  schemas:
    Member:
      type: object
      properties:
        id: { type: string }
        name: { type: string }
        options: { type: object, additionalProperties: { type: string } }
    Note:
      type: object
      properties: { id: { type: string, readOnly: true }, text: { type: string } }
    Voucher:
      type: object
      required: [code]
      properties: { code: { type: string, format: password }, text: { type: string } }
