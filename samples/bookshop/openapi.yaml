openapi: 3.1.0
info:
  title: Bookshop
  description: An invented API in the style of JSON:API.
  version: "1.0"
servers:
  - url: http://127.0.0.1:8080
paths:
  /authors:
    get:
      summary: List the authors
      parameters:
        - { name: "page[size]", in: query, schema: { type: integer, maximum: 2 } }
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/AuthorList" }
    post:
      summary: Create an author
      requestBody:
        required: true
        content:
          application/vnd.api+json:
            schema: { $ref: "#/components/schemas/AuthorDocument" }
      responses:
        "201":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/AuthorDocument" }
  /authors/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    get:
      summary: Get an author
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/AuthorDocument" }
    patch:
      summary: Update an author
      requestBody:
        required: true
        content:
          application/vnd.api+json:
            schema: { $ref: "#/components/schemas/AuthorDocument" }
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/AuthorDocument" }
    delete:
      summary: Delete an author
      responses:
        "204":
          description: Done
  /books:
    get:
      summary: List the books
      parameters:
        - { name: "page[size]", in: query, schema: { type: integer, maximum: 2 } }
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/BookList" }
    post:
      summary: Create a book
      requestBody:
        required: true
        content:
          application/vnd.api+json:
            schema: { $ref: "#/components/schemas/BookDocument" }
      responses:
        "201":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/BookDocument" }
  /books/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    get:
      summary: Get a book
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/BookDocument" }
    patch:
      summary: Update a book
      requestBody:
        required: true
        content:
          application/vnd.api+json:
            schema: { $ref: "#/components/schemas/BookDocument" }
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/BookDocument" }
    delete:
      summary: Delete a book
      responses:
        "204":
          description: Done
  /shelves:
    get:
      summary: List the shelves
      parameters:
        - { name: "page[size]", in: query, schema: { type: integer, maximum: 2 } }
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/ShelfList" }
    post:
      summary: Create a shelf
      requestBody:
        required: true
        content:
          application/vnd.api+json:
            schema: { $ref: "#/components/schemas/ShelfDocument" }
      responses:
        "201":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/ShelfDocument" }
  /shelves/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    get:
      summary: Get a shelf
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/ShelfDocument" }
    patch:
      summary: Update a shelf
      requestBody:
        required: true
        content:
          application/vnd.api+json:
            schema: { $ref: "#/components/schemas/ShelfDocument" }
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/ShelfDocument" }
    delete:
      summary: Delete a shelf
      responses:
        "204":
          description: Done
  /shelves/{id}/relationships/books:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    get:
      summary: List a shelf's books
      responses:
        "200":
          description: The document
          content:
            application/vnd.api+json:
              schema: { $ref: "#/components/schemas/ToBooks" }
    post:
      summary: Add books to a shelf
      requestBody:
        required: true
        content:
          application/vnd.api+json:
            schema: { $ref: "#/components/schemas/ToBooks" }
      responses:
        "204":
          description: Done
    delete:
      summary: Remove books from a shelf
      requestBody:
        required: true
        content:
          application/vnd.api+json:
            schema: { $ref: "#/components/schemas/ToBooks" }
      responses:
        "204":
          description: Done
components:
  schemas:
    Author:
      type: object
      required: [type]
      properties:
        type: { type: string, const: people }
        id: { type: string }
        attributes:
          type: object
          required: [name]
          properties:
            name: { type: string }
        links: { $ref: "#/components/schemas/Links" }
    Book:
      type: object
      required: [type]
      properties:
        type: { type: string, const: books }
        id: { type: string }
        attributes:
          type: object
          required: [title]
          properties:
            title: { type: string }
            pageCount: { type: integer }
            addedAt: { type: string, format: date-time, readOnly: true }
        relationships:
          type: object
          required: [author]
          properties:
            author: { $ref: "#/components/schemas/ToPerson" }
            editor: { $ref: "#/components/schemas/ToPerson" }
            translators: { $ref: "#/components/schemas/ToPeople" }
        links: { $ref: "#/components/schemas/Links" }
    Shelf:
      type: object
      required: [type]
      properties:
        type: { type: string, const: shelves }
        id: { type: string }
        attributes:
          type: object
          required: [label]
          properties:
            label: { type: string }
        links: { $ref: "#/components/schemas/Links" }
    AuthorDocument:
      type: object
      required: [data]
      properties:
        data: { $ref: "#/components/schemas/Author" }
    AuthorList:
      type: object
      required: [data]
      properties:
        data: { type: array, items: { $ref: "#/components/schemas/Author" } }
        links: { $ref: "#/components/schemas/Links" }
    BookDocument:
      type: object
      required: [data]
      properties:
        data: { $ref: "#/components/schemas/Book" }
    BookList:
      type: object
      required: [data]
      properties:
        data: { type: array, items: { $ref: "#/components/schemas/Book" } }
        links: { $ref: "#/components/schemas/Links" }
    ShelfDocument:
      type: object
      required: [data]
      properties:
        data: { $ref: "#/components/schemas/Shelf" }
    ShelfList:
      type: object
      required: [data]
      properties:
        data: { type: array, items: { $ref: "#/components/schemas/Shelf" } }
        links: { $ref: "#/components/schemas/Links" }
    ToPerson:
      type: object
      properties:
        data:
          oneOf: [{ $ref: "#/components/schemas/PersonId" }, { type: "null" }]
    ToPeople:
      type: object
      properties:
        data: { type: array, items: { $ref: "#/components/schemas/PersonId" } }
    ToBooks:
      type: object
      required: [data]
      properties:
        data: { type: array, items: { $ref: "#/components/schemas/BookId" } }
    PersonId:
      type: object
      required: [type, id]
      properties:
        type: { type: string, const: people }
        id: { type: string }
    BookId:
      type: object
      required: [type, id]
      properties:
        type: { type: string, const: books }
        id: { type: string }
    Links:
      type: object
      properties:
        self: { type: string }
        next: { type: [string, "null"] }
