"""Steers generated requests to a real session, run and picture, and keeps each of them short."""

import itertools
import json
import os

import schemathesis

IDS = json.loads(os.environ["FUZZ_IDS"])
calls = itertools.count()


@schemathesis.hook
def before_call(context, case, kwargs):
    kind = case.path.split("/")[2]
    ends_the_session = case.method.upper() == "DELETE" or case.path.endswith("/control")
    if kind in IDS and "id" in (case.path_parameters or {}) and not ends_the_session and next(calls) % 4:
        case.path_parameters["id"] = IDS[kind]
    if case.path == "/v1/run" and isinstance(case.body, dict):
        case.body.update(session=IDS["sessions"], waitMs=500)
        for step in case.body["steps"] if isinstance(case.body.get("steps"), list) else []:
            if isinstance(step, dict):
                step["timeout"] = 100
