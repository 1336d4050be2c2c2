openapi: 3.1.0
info:
  title: bolab
  description: Create studies, ask for trials and tell their results. A result is on disk before it is acknowledged.
security:
  - token: []
paths:
  /v1/studies:
    get:
      operationId: listStudies
      summary: List the studies, in the order of their names
      parameters:
        - {name: after, in: query, description: The last page's next, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 100}}
      responses:
        "200":
          description: A page of studies
          content:
            application/json:
              schema:
                type: object
                required: [studies]
                properties:
                  studies: {type: array, items: {$ref: "#/components/schemas/Summary"}}
                  next: {type: string, description: Given if there are more}
        default: &failure {$ref: "#/components/responses/Failure"}
    post:
      operationId: createStudy
      summary: Create a study
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, definition]
              additionalProperties: false
              properties:
                name: {type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9._-]{0,99}$"}
                definition: {$ref: "#/components/schemas/Definition"}
      responses:
        "201": {description: The new study, content: &study {application/json: {schema: {$ref: "#/components/schemas/Study"}}}}
        "200": {description: The study that already has this name and definition, content: *study}
        default: *failure
  /v1/studies/{study}:
    parameters: &inStudy
      - $ref: "#/components/parameters/Study"
    get:
      operationId: getStudy
      summary: Describe a study
      responses:
        "200": {description: The study, content: *study}
        default: *failure
    put:
      operationId: replaceStudy
      summary: Replace a study's definition
      description: The trials stay. A definition that would misread them is refused.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [definition]
              additionalProperties: false
              properties:
                definition: {$ref: "#/components/schemas/Definition"}
      responses:
        "200": {description: The study, content: *study}
        default: *failure
  /v1/studies/{study}/ask:
    parameters: *inStudy
    post:
      operationId: ask
      summary: Hand out trials
      description: Queued trials come first, then lost ones again, then the method's suggestions.
      parameters:
        - $ref: "#/components/parameters/Key"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                count: {type: integer, minimum: 1, maximum: 1000, default: 1}
                fix: {$ref: "#/components/schemas/Setting", description: Values that every trial must have}
                lease:
                  type: boolean
                  description: The trials are lost, and so run again, if the service ends or closes the study before they have results. Otherwise they never expire.
      responses:
        "200":
          description: The trials, of which there are fewer than were asked for if the study has come to its end or the request ran out of time
          content:
            application/json:
              schema:
                type: object
                required: [trials]
                properties:
                  trials: &trials {type: array, items: {$ref: "#/components/schemas/Trial"}}
                  stop: {type: string, description: Why there are fewer}
                  remarks: &remarks {type: array, items: {type: string}, description: For people to read}
                  warnings: {type: array, items: {type: string}, description: One for each space-filling trial that stands in because the method failed. A third failure in a row has the status 409}
        default: *failure
  /v1/studies/{study}/trials:
    parameters: *inStudy
    get:
      operationId: listTrials
      summary: List trials, in the order of their numbers
      parameters:
        - {name: after, in: query, description: The last page's next, schema: {type: integer, minimum: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}}
        - {name: state, in: query, description: Only those in these states, schema: {type: array, items: {$ref: "#/components/schemas/State"}}}
      responses:
        "200":
          description: A page of trials
          content:
            application/json:
              schema:
                type: object
                required: [trials]
                properties:
                  trials: *trials
                  next: {type: integer, description: Given if there are more}
        default: *failure
    post:
      operationId: add
      summary: Record a result that was not suggested or, without one, queue a setting to go next
      parameters:
        - $ref: "#/components/parameters/Key"
      requestBody:
        required: true
        content:
          application/json:
            schema: &added
              type: object
              required: [parameters]
              additionalProperties: false
              properties: &result
                parameters: {$ref: "#/components/schemas/Setting"}
                value: {type: number, description: "The objective's value, if there is only one"}
                outcomes:
                  type: object
                  description: By name, with NAME_se for a standard error. Null says that one could not be measured, which for an objective fails the trial.
                  additionalProperties: {type: [number, "null"]}
                failed: {type: boolean}
                note: &note {type: string, description: At most 16 KiB}
      responses: &recorded
        "200":
          description: The trial as it now is
          content:
            application/json:
              schema:
                type: object
                required: [trial]
                properties:
                  trial: {$ref: "#/components/schemas/Trial"}
                  remarks: *remarks
        default: *failure
  /v1/studies/{study}/add:
    parameters: *inStudy
    post:
      operationId: addAll
      summary: Add several trials, all or none
      parameters:
        - $ref: "#/components/parameters/Key"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [trials]
              additionalProperties: false
              properties:
                trials: {type: array, minItems: 1, maxItems: 1000, items: *added}
      responses:
        "200":
          description: The numbers that they have been given, in order
          content:
            application/json:
              schema: {type: object, required: [numbers], properties: {numbers: {type: array, items: {type: integer}}}}
        default: *failure
  /v1/studies/{study}/trials/{trial}:
    parameters: &inTrial
      - $ref: "#/components/parameters/Study"
      - {name: trial, in: path, required: true, schema: {type: integer, minimum: 1}}
    get:
      operationId: getTrial
      summary: Show a trial, and what it was before any corrections
      responses:
        "200":
          description: The trial, and its earlier versions from the oldest
          content:
            application/json:
              schema:
                type: object
                required: [trial, history]
                properties:
                  trial: {$ref: "#/components/schemas/Trial"}
                  history: *trials
        default: *failure
  /v1/studies/{study}/trials/{trial}/tell:
    parameters: *inTrial
    post:
      operationId: tell
      summary: Record a trial's result, or correct it
      description: The same result again changes nothing, and a different one needs amend. Parameters are those that were not quite as suggested.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                <<: *result
                amend: {type: boolean, description: "Correct what is named, and keep the rest"}
      responses: *recorded
  /v1/studies/{study}/trials/{trial}/retract:
    parameters: *inTrial
    post:
      operationId: retract
      summary: Withdraw a trial, which then neither informs the method nor uses up budget
      requestBody: &noted
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {note: *note}}
      responses: *recorded
  /v1/studies/{study}/trials/{trial}/abandon:
    parameters: *inTrial
    post:
      operationId: abandon
      summary: Mark a trial as lost if it is pending, so that its setting is handed out again
      requestBody: *noted
      responses: *recorded
  /v1/studies/{study}/best:
    parameters: *inStudy
    get:
      operationId: best
      summary: Show the best feasible trial, or the Pareto set
      responses:
        "200":
          description: The best observed trials, of which there may be none yet
          content:
            application/json:
              schema:
                type: object
                required: [trials]
                properties:
                  trials: *trials
                  predicted: {type: array, description: "For a noisy study, the best by the model's belief", items: {$ref: "#/components/schemas/Estimate"}}
                  remarks: *remarks
        default: *failure
  /v1/studies/{study}/report:
    parameters: *inStudy
    get:
      operationId: report
      summary: The page that bolab report writes
      parameters:
        - {name: output, in: query, description: Adds the errors that failing programs printed, schema: {type: boolean}}
        - {name: If-None-Match, in: header, description: The ETag of an earlier answer, schema: {type: string}}
      responses:
        "200": {description: The page, content: {text/html: {schema: {type: string}}}}
        "304": {description: The study has not changed}
        default: *failure
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    Study: {name: study, in: path, required: true, schema: {type: string}}
    Key:
      name: Idempotency-Key
      in: header
      description: Any text that is new for each request. A retry with the same key and body gets the same trials, even after a restart.
      schema: {type: string}
  responses:
    Failure:
      description: >-
        400 a mistake in the request, 401 no valid token, 403 forbidden, 404 no such study or trial, 405 wrong method, 409 in conflict
        with what is stored, 413 too large, 500 a store or a plugin failed, 503 busy or stopping, 504 out of time
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
  schemas:
    Definition:
      description: A study file without commands or paths, as an object or as YAML text
      anyOf:
        - $ref: "#/components/schemas/StudyFile"
        - type: string
    Summary:
      type: object
      required: [name, trials, complete, spent]
      properties:
        <<: &progress
          name: {type: string}
          trials: {type: integer}
          complete: {type: integer, description: The trials that have a result}
          spent: {type: integer, description: The trials that count towards the budget}
          budget: {type: integer}
          standing: {type: string, description: The best so far in a few words}
        error: {type: string, description: "Why the study cannot be opened, in which case the counts are 0"}
    Study:
      type: object
      required: [name, trials, complete, spent, parameters, objectives, outcomes]
      properties:
        <<: *progress
        parameters:
          type: array
          items: {type: object, required: [name, type], properties: {name: {type: string}, type: {enum: [float, int, ordinal, choice]}}}
        objectives:
          type: array
          items: {type: object, required: [name, goal], properties: {name: {type: string}, goal: {enum: [minimize, maximize]}}}
        outcomes: {type: array, items: {type: string}, description: Those besides the objectives}
        stop_time: {type: number, description: "stop.time in seconds, which is for the client to heed"}
    State:
      enum: [pending, complete, failed, lost, stopped, retracted]
    Setting:
      type: object
      description: Values by the parameter's name. Null is the same as leaving one out.
      additionalProperties: {type: [number, string, boolean, "null"]}
    Trial:
      type: object
      required: [trial, state, parameters, outcomes]
      properties:
        trial: {type: integer, description: "Its number, from 1"}
        state: {$ref: "#/components/schemas/State"}
        parameters: {type: object, description: The active ones. A choice is text., additionalProperties: {type: [number, string]}}
        outcomes: {type: object, additionalProperties: {type: number}}
        feasible: {type: [boolean, "null"], description: In a study with constraints on outcomes. Null without a result.}
        continues: {type: [integer, "null"], description: "In a study with a fidelity, the trial that this one takes further"}
        note: {type: string}
    Estimate:
      type: object
      required: [trial, objectives]
      properties:
        trial: {$ref: "#/components/schemas/Trial"}
        objectives:
          type: object
          description: The mean and the 95% interval of each objective's true value
          additionalProperties:
            type: object
            required: [mean, lower, upper]
            properties: {mean: &bound {type: [number, "null"]}, lower: *bound, upper: *bound}
