"""Runs exported scripts as their users would. Jobs come in as JSON, and their answers go out."""

import json
import sys

import numpy as np
import openpyxl
import pandas as pd


def write_workbook(path, grid):
    """A cell is a value, or a value with its number format."""
    book = openpyxl.Workbook()
    for row, cells in enumerate(grid, 1):
        for column, cell in enumerate(cells, 1):
            value, pattern = cell if isinstance(cell, list) else (cell, "General")
            book.active.cell(row, column, value).number_format = pattern
    book.save(path)


def answer(script, model, expression, rows):
    """`expression` is Python that gives the rows to predict."""
    names = {**script, "np": np, "pd": pd, "rows": rows}
    try:
        return script["predict"](*model, eval(expression, names))
    except ValueError as error:
        return str(error)


def run(job):
    if "workbook" in job:
        return write_workbook(job["workbook"], job["grid"])
    script = {"__name__": "exported"}
    exec(job["script"], script)
    model = script["load"](job["path"])
    if "batches" not in job:
        return eval(job["expression"], {**script, "network": model[0]})
    return [answer(script, model, job["expression"], rows) for rows in job["batches"]]


for line in sys.stdin:
    print(json.dumps(run(json.loads(line))), flush=True)
