openapi: 3.0.3
info:
  title: Stockroom
  version: "1.0"
  description: An OData service for warehouses, their bins, and prices.
servers:
  - url: https://stockroom.example.com/odata
paths:
  /Warehouses:
    get:
      parameters: &listOptions
        - { name: $top, in: query, schema: { type: integer } }
        - { name: $skip, in: query, schema: { type: integer } }
        - { name: $filter, in: query, schema: { type: string } }
        - { name: $select, in: query, schema: { type: string } }
        - { name: $expand, in: query, schema: { type: string } }
      responses:
        "200":
          description: A page of warehouses.
          content:
            application/json:
              schema:
                type: object
                properties:
                  "@odata.context": { type: string }
                  "@odata.nextLink": { type: string }
                  value: { type: array, items: { $ref: "#/components/schemas/Warehouse" } }
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{ $ref: "#/components/schemas/Warehouse" }, { required: [code] }]
      responses:
        "201": { $ref: "#/components/responses/Warehouse" }
  /Warehouses('{code}'):
    parameters:
      - &code { name: code, in: path, required: true, schema: { type: string } }
    get:
      parameters:
        - { name: $select, in: query, schema: { type: string } }
        - { name: $expand, in: query, schema: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Warehouse" }
    patch:
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { city: { type: string } } }
      responses: &done
        "204": { description: Done. }
    delete:
      responses: *done
  /Warehouses('{code}')/Bins:
    parameters: [*code]
    get:
      parameters: *listOptions
      responses:
        "200":
          description: A page of bins.
          content:
            application/json:
              schema:
                type: object
                properties:
                  "@odata.nextLink": { type: string }
                  value: { type: array, items: { $ref: "#/components/schemas/Bin" } }
    post:
      requestBody: { $ref: "#/components/requestBodies/Bin" }
      responses:
        "201": { $ref: "#/components/responses/Bin" }
  /Warehouses('{code}')/Bins({id}):
    parameters:
      - *code
      - { name: id, in: path, required: true, schema: { type: integer } }
    get:
      responses:
        "200": { $ref: "#/components/responses/Bin" }
    patch:
      requestBody: { $ref: "#/components/requestBodies/Bin" }
      responses: *done
    delete:
      responses: *done
  /Prices:
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{ $ref: "#/components/schemas/Price" }, { required: [sku, year] }]
      responses:
        "201": { $ref: "#/components/responses/Price" }
  /Prices(sku='{sku}',year={year}):
    parameters:
      - { name: sku, in: path, required: true, schema: { type: string } }
      - { name: year, in: path, required: true, schema: { type: integer } }
    get:
      responses:
        "200": { $ref: "#/components/responses/Price" }
    patch:
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { cents: { type: integer } } }
      responses: *done
    delete:
      responses: *done
components:
  requestBodies:
    Bin:
      required: true
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Bin" }
  responses:
    Warehouse:
      description: The warehouse.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Warehouse" }
    Bin:
      description: The bin.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Bin" }
    Price:
      description: The price.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Price" }
  schemas:
    Warehouse:
      type: object
      properties:
        "@odata.context": { type: string }
        "@odata.etag": { type: string }
        code: { type: string }
        city: { type: string }
    Bin:
      type: object
      properties:
        "@odata.etag": { type: string }
        id: { type: integer, readOnly: true }
        label: { type: string }
    Price:
      type: object
      properties:
        "@odata.etag": { type: string }
        sku: { type: string }
        year: { type: integer }
        cents: { type: integer }
