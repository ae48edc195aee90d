openapi: 3.1.0
info: { title: Marina, version: "3" }
servers: [{ url: "https://api.marina.example/v1" }]
paths:
  /berths:
    get:
      parameters: [{ name: cursor, in: query, schema: { type: string } }]
      responses:
        200:
          description: A page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  berths: { type: array, items: { $ref: "#/components/schemas/Berth" } }
                  next_cursor: { type: string }
    post:
      parameters: [{ name: Idempotency-Key, in: header, schema: { type: string } }]
      requestBody: { $ref: "#/components/requestBodies/Berth" }
      responses: { 201: { $ref: "#/components/responses/Berth" } }
  /berths/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
    get:
      responses: { 200: { $ref: "#/components/responses/Berth" } }
    patch:
      parameters: [{ name: updateMask, in: query, schema: { type: string } }]
      requestBody: { $ref: "#/components/requestBodies/Berth" }
      responses: { 200: { $ref: "#/components/responses/Berth" } }
    delete:
      responses: { 204: { description: Deleted. } }
  /berths/{id}/resize:
    parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
    post:
      responses: { 204: { description: Resized. } }
components:
  requestBodies:
    Berth: { content: { application/json: { schema: { $ref: "#/components/schemas/Berth" } } } }
  responses:
    Berth:
      description: The berth.
      content:
        application/json:
          schema: { type: object, properties: { berth: { $ref: "#/components/schemas/Berth" } } }
    Thing:
      description: The thing.
      content: { application/json: { schema: { $ref: "#/components/schemas/Thing" } } }
  schemas:
    Thing:
      type: object
      properties: { id: { type: string, readOnly: true }, name: { type: string } }
    Berth:
      type: object
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, maxLength: 40, pattern: "^[a-z]+$" }
        length: { type: integer, minimum: 1, default: 8 }
        dock: { type: string }
        gateCode: { type: string, format: password }
        status: { type: string, readOnly: true, enum: [pending, active, failed] }
        updatedAt: { type: string, format: date-time, readOnly: true }
        labels: { type: object, additionalProperties: { type: string } }
        rules:
          type: array
          items: { type: object, properties: { name: { type: string }, "max/day": { type: number } } }
        power:
          oneOf:
            - { title: Mains, type: object, required: [kind], properties: { kind: { const: mains }, amps: { type: integer } } }
            - { title: Solar, type: object, required: [kind], properties: { kind: { const: solar }, panels: { type: integer } } }
