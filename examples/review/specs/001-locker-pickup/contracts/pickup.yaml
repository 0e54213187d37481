openapi: 3.1.0
info: {title: Locker pickup, version: "1"}
paths:
  /pickups:
    post:
      summary: Put a reserved book in a free locker
      responses:
        "201": {description: The locker's number}
  /pickups/open:
    post:
      summary: Open the locker that a code belongs to
      requestBody:
        content:
          application/json:
            schema:
              properties:
                code: {type: string, pattern: "^[0-9]{4}$"}
      responses:
        "200": {description: The door is open}
        "403": {description: "The code is wrong, used or expired"}
  /pickups/expired:
    get:
      summary: List the lockers to empty
      responses:
        "200": {description: The lockers' numbers}
