openapi: 3.0.3
info:
  title: Relay
  version: "1.0"
  description: An RPC service that passes messages from queues on to subscribers. Every call is a POST.
servers:
  - url: https://relay.example.com
paths:
  /CreateQueue:
    post:
      summary: Create a queue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: { type: string }
                retentionDays: { type: integer }
      responses:
        "200":
          description: The result.
          content:
            application/json:
              schema:
                type: object
                properties:
                  queueId: { type: string }
  /DescribeQueue:
    post:
      summary: Describe a queue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queueId]
              properties:
                queueId: { type: string }
      responses:
        "200":
          description: The result.
          content:
            application/json:
              schema:
                type: object
                properties:
                  queue: { $ref: "#/components/schemas/Queue" }
  /UpdateQueue:
    post:
      summary: Change a queue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queueId]
              properties:
                queueId: { type: string }
                name: { type: string }
                retentionDays: { type: integer }
      responses:
        "200": { description: Done. }
  /DeleteQueue:
    post:
      summary: Delete a queue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queueId]
              properties:
                queueId: { type: string }
      responses:
        "200": { description: Done. }
  /PurgeQueue:
    post:
      summary: Drop the messages of a queue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queueId]
              properties:
                queueId: { type: string }
      responses:
        "200": { description: Done. }
  /ListQueues:
    post:
      summary: List the queues
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                maxResults: { type: integer }
                nextToken: { type: string }
      responses:
        "200":
          description: The result.
          content:
            application/json:
              schema:
                type: object
                properties:
                  queues: { type: array, items: { $ref: "#/components/schemas/Queue" } }
                  nextToken: { type: string }
  /CreateSubscriber:
    post:
      summary: Create a subscriber
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queueId, name, url]
              properties:
                queueId: { type: string }
                name: { type: string }
                url: { type: string }
      responses:
        "200": { description: Done. }
  /ListSubscribers:
    post:
      summary: List the subscribers of a queue
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queueId]
              properties:
                queueId: { type: string }
                name: { type: string }
                maxResults: { type: integer }
                nextToken: { type: string }
      responses:
        "200":
          description: The result.
          content:
            application/json:
              schema:
                type: object
                properties:
                  subscribers: { type: array, items: { $ref: "#/components/schemas/Subscriber" } }
                  nextToken: { type: string }
  /UpdateSubscriber:
    post:
      summary: Change a subscriber
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queueId, name]
              properties:
                queueId: { type: string }
                name: { type: string }
                url: { type: string }
      responses:
        "200": { description: Done. }
  /DeleteSubscriber:
    post:
      summary: Delete a subscriber
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queueId, name]
              properties:
                queueId: { type: string }
                name: { type: string }
      responses:
        "200": { description: Done. }
components:
  schemas:
    Queue:
      type: object
      properties:
        queueId: { type: string }
        name: { type: string }
        retentionDays: { type: integer }
    Subscriber:
      type: object
      properties:
        name: { type: string }
        url: { type: string }
