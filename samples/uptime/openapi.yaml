openapi: 3.0.3
info:
  title: Uptime
  version: "1.0"
  description: Checks websites and raises alerts when they are down.
servers:
  - url: https://uptime.example.com/v1
security:
  - token: []
paths:
  /monitors:
    get:
      summary: List monitors
      responses:
        "200":
          description: Every monitor.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Monitor" } }
    post:
      summary: Create a monitor
      requestBody: { $ref: "#/components/requestBodies/Monitor" }
      responses:
        "201": { $ref: "#/components/responses/Monitor" }
  /monitors/{monitorId}:
    parameters:
      - $ref: "#/components/parameters/monitorId"
    get:
      summary: Get a monitor
      responses:
        "200": { $ref: "#/components/responses/Monitor" }
    put:
      summary: Update a monitor
      requestBody: { $ref: "#/components/requestBodies/Monitor" }
      responses:
        "200": { $ref: "#/components/responses/Monitor" }
    delete:
      summary: Delete a monitor and its alerts
      responses:
        "204": { description: Deleted. }
  /monitors/{monitorId}/alerts:
    parameters:
      - $ref: "#/components/parameters/monitorId"
    post:
      summary: Add an alert
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Alert" }
      responses:
        "201": { $ref: "#/components/responses/Alert" }
  /monitors/{monitorId}/alerts/{alertId}:
    parameters:
      - $ref: "#/components/parameters/monitorId"
      - { name: alertId, in: path, required: true, schema: { type: string } }
    get:
      summary: Get an alert
      responses:
        "200": { $ref: "#/components/responses/Alert" }
    delete:
      summary: Remove an alert
      responses:
        "204": { description: Removed. }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  parameters:
    monitorId: { name: monitorId, in: path, required: true, schema: { type: string } }
  requestBodies:
    Monitor:
      required: true
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Monitor" }
  responses:
    Monitor:
      description: The monitor.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Monitor" }
    Alert:
      description: The alert.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Alert" }
  schemas:
    Monitor:
      type: object
      description: A check of one URL, repeated at an interval.
      required: [name, url]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, maxLength: 80, description: The name shown in alerts. }
        url: { type: string, format: uri, description: The address to check. }
        intervalSeconds: { type: integer, minimum: 10, default: 60, description: The time between checks. }
        regions:
          type: array
          description: Where to check from.
          items: { type: string, enum: [eu, us, asia] }
        expect:
          type: object
          description: What a healthy answer looks like.
          properties:
            statusCode: { type: integer }
            bodyContains: { type: string }
        labels: { type: object, additionalProperties: { type: string } }
        createdAt: { type: string, format: date-time, readOnly: true }
    Alert:
      type: object
      description: Whom to tell when a monitor fails.
      required: [email]
      properties:
        id: { type: string, readOnly: true }
        email: { type: string, format: email }
        afterFailures: { type: integer, minimum: 1, default: 1, description: Failed checks in a row before it fires. }
