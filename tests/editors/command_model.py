"""A program to stand as the model. It reports the sample project's contradiction, and logs each prompt to a file."""

import json
import sys

MESSAGE = "The requirement keeps a hold for a week, but the design releases it after three days"
DOUBT_RULE = "missing-detail"
DOUBT = "It is not said how the member is told"
REPLY = json.dumps(
    {
        "findings": [
            {
                "rule": "contradiction",
                "conviction": 90,
                "message": MESSAGE,
                "places": [
                    {"file": "design.md", "line": 7, "quote": "after three days", "replacement": "after a week"},
                    {"file": "prd.md", "line": 5, "quote": "is kept for a week"},
                ],
            },
            {
                "rule": DOUBT_RULE,
                "conviction": 50,
                "message": DOUBT,
                "places": [{"file": "prd.md", "line": 6, "quote": "is told when"}],
            },
        ],
        "links": [],
    }
)

if __name__ == "__main__":
    with open(sys.argv[1], "a", encoding="utf-8") as log:
        print(json.dumps(sys.stdin.read()), file=log)
    print(REPLY)
