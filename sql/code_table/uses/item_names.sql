SELECT item FROM {{ alphabet }}
