openapi: 3.0.3
info: { title: Fleet API, version: "1" }
paths:
  /sites:
    post:
      requestBody: &site { content: { application/json: { schema: { $ref: "#/components/schemas/Site" } } } }
      responses: &aSite
        "200": { description: ok, content: { application/json: { schema: { $ref: "#/components/schemas/Site" } } } }
  /sites/{site_id}:
    get: { responses: *aSite }
    patch: { requestBody: *site, responses: *aSite }
    delete: { responses: &nothing { "204": { description: done } } }

  /sites/{site_id}/machines:
    post:
      operationId: machines.create
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/NewMachine" } } } }
      responses: &aMachine
        "200": { description: ok, content: { application/json: { schema: { $ref: "#/components/schemas/Machine" } } } }
    get:
      responses:
        "200":
          description: ok
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Machine" } } } }
  /sites/{site_id}/machines/{machine_id}:
    get: { responses: *aMachine }
    patch:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/MachineChange" } } } }
      responses: *aMachine
    delete: { responses: *nothing }
  /sites/{site_id}/machines/{machine_id}/change_size:
    post:
      requestBody:
        content:
          application/json:
            schema: { properties: { size: { type: string }, quoteId: { type: string } }, required: [quoteId] }
      responses: *nothing

  # Changed, and never deleted.
  /licences:
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Licence" } } } }
      responses: &aLicence
        "200": { description: ok, content: { application/json: { schema: { $ref: "#/components/schemas/Licence" } } } }
  /licences/{id}:
    get: { responses: *aLicence }
    patch:
      requestBody: { content: { application/json: { schema: { properties: { note: { type: string } } } } } }
      responses: *aLicence

  # Deleted, and never changed.
  /tickets:
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Ticket" } } } }
      responses: &aTicket
        "200": { description: ok, content: { application/json: { schema: { $ref: "#/components/schemas/Ticket" } } } }
  /tickets/{id}:
    get: { responses: *aTicket }
    delete: { responses: *nothing }

  # Named by its path.
  /buckets/{name}:
    put:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Bucket" } } } }
      responses: &aBucket
        "200": { description: ok, content: { application/json: { schema: { $ref: "#/components/schemas/Bucket" } } } }
    get: { responses: *aBucket }
    delete: { responses: *nothing }

  # No object: nothing is at its address but a write.
  /banners:
    post:
      requestBody: { content: { application/json: { schema: { properties: { text: { type: string } } } } } }
      responses: *nothing

components:
  schemas:
    Site:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
    Licence:
      properties:
        id: { type: string, readOnly: true }
        seats: { type: integer }
        note: { type: string }
    Ticket:
      properties:
        id: { type: string, readOnly: true }
        subject: { type: string }
        key: { type: string }
        extras: { additionalProperties: { type: string } }
    Bucket:
      properties:
        quota: { type: integer }

    Changeable:
      properties:
        displayName: { type: string }
        region: { type: string, description: Where it runs. This field is immutable. }
        password: { type: string, writeOnly: true }
        labels: { additionalProperties: { type: string } }
        rules:
          type: array
          items:
            required: [name]
            properties:
              name: { type: string }
              port: { type: integer }
              action: { type: string, readOnly: true }
              token: { type: string }
        login:
          properties:
            user: { type: string }
            shell: { type: string }
    NewMachine:
      allOf:
        - $ref: "#/components/schemas/Changeable"
        - properties:
            size: { type: string } # The size at first.
            bootSecret: { type: string, writeOnly: true }
            sendWelcomeEmail: { type: boolean }
            disk: { $ref: "#/components/schemas/Disk" }
            network: { $ref: "#/components/schemas/Network" }
            placement: { $ref: "#/components/schemas/Placement" }
    MachineChange:
      allOf:
        - $ref: "#/components/schemas/Changeable"
        - properties:
            comment: { type: string }
            network: { properties: { mtu: { type: integer }, psk: { type: string } } }
            placement: { $ref: "#/components/schemas/Placement" }
    Machine:
      allOf:
        - $ref: "#/components/schemas/Changeable"
        - properties:
            id: { type: string, readOnly: true }
            size: { type: string }
            comment: { type: string }
            disk: { $ref: "#/components/schemas/Disk" }
            network: { $ref: "#/components/schemas/Network" }
            placement: { $ref: "#/components/schemas/Placement" }
    Disk:
      properties:
        kind: { type: string }
        mounts: { type: array, items: { properties: { path: { type: string } } } }
    Network:
      properties:
        subnet: { type: string }
        mtu: { type: integer }
        psk: { type: string }
    Placement:
      properties:
        rack: { type: string, description: This field is immutable. }
