"""Runs checkout.json against the shop at the URL given. Needs HOLDPOINT_URL and HOLDPOINT_AGENT_TOKEN."""

import json
import os
import sys
import urllib.request
import uuid
from pathlib import Path
from typing import Any

# The token must not go through a proxy.
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def post(path: str, body: dict[str, Any], headers: dict[str, str] | None = None) -> Any:
    headers = {"Authorization": f"Bearer {os.environ['HOLDPOINT_AGENT_TOKEN']}", **(headers or {})}
    request = urllib.request.Request(os.environ["HOLDPOINT_URL"] + path, json.dumps(body).encode(), headers)
    with opener.open(request) as response:
        return json.load(response)


text = Path(__file__).with_name("checkout.json").read_text(encoding="utf-8")
plan = json.loads(text.replace("https://shop.example", sys.argv[1]))

# Sent again with the same key, this request gets the same run and orders nothing twice.
run = post("/v1/run", {**plan, "waitMs": 30_000}, {"Idempotency-Key": str(uuid.uuid4())})
if run["status"] == "awaiting_approval":
    print("Approve or deny the order in the Holdpoint window.", file=sys.stderr)
run = post(f"/v1/runs/{run['id']}/wait", {})

if run["status"] == "outcome_unknown":
    # The order may have been placed, so look for the confirmation. Never click again.
    if post(f"/v1/sessions/{run['session']}/verify", {"timeout": 30_000})["status"] == "completed":
        run = post(f"/v1/runs/{run['id']}/resume", {})

if run["status"] != "completed":
    sys.exit(f"{run['status']}: {run['reason']}")
print(run["values"]["confirmation"])
