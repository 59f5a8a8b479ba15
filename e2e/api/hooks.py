"""Keeps generated requests from leaving this machine, or from locking the run out."""

import os

import schemathesis


@schemathesis.hook
def before_call(context, case, kwargs):
    if isinstance(case.body, dict) and isinstance(case.body.get("url"), str):
        case.body["url"] = os.environ["OWN_URL"] + "/receiver"
    if (case.path_parameters or {}).get("id") == os.environ["OWN_TOKEN_ID"]:
        case.path_parameters["id"] = "k-0"
