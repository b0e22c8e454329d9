"""Turning dicts and DataFrames into what the program reads."""

import hashlib
import json
import os
import tempfile
from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simctl._program import Error

PathLike = str | os.PathLike[str]
Experiment = PathLike | Mapping[str, Any]
Settings = Mapping[str, Any]


class Inputs:
    """An experiment as a file and a list of KEY=VALUE. Paths in a dict are relative to the working directory."""

    def __init__(self, experiment: Experiment, settings: Settings | None, out: PathLike | None, *, scratch: bool = False):
        self.temporary: tempfile.TemporaryDirectory[str] | None = None
        self.out = None if out is None else Path(out).resolve()
        if self.out is None and (scratch or isinstance(experiment, Mapping)):
            self.temporary = tempfile.TemporaryDirectory(prefix="simctl-")
            self.out = Path(self.temporary.name) / "results"

        given = list((settings or {}).items())
        if isinstance(experiment, Mapping):
            given = [*experiment.items(), *given]
            self.path = self.folder() / "experiment.yaml"
            self.path.write_text("{}\n", encoding="utf-8")
        else:
            self.path = Path(experiment)
        self.sets = [f"{key}={json.dumps(value, default=self.spell, ensure_ascii=False)}" for key, value in given]

    def names(self, plugin: str) -> bool:
        """Tells whether a sweep among the settings has this value."""
        return any(setting.startswith("sweep") and f'"{plugin}"' in setting for setting in self.sets)

    def folder(self) -> Path:
        """Returns where inputs are kept, which is beside the results, so that explain finds them later."""
        folder = self.path.parent / "results" / "inputs" if self.out is None else Path(f"{self.out}.inputs")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def spell(self, value: object) -> object:
        """Returns a setting's value in a form that JSON has."""
        if isinstance(value, pd.DataFrame):
            return str(self.save(value))
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, timedelta):
            return f"{round(value.total_seconds() * 1000)}ms"
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, (np.generic, np.ndarray, pd.Series, pd.Index)):
            return value.tolist()
        if isinstance(value, range):
            return list(value)
        if isinstance(value, Mapping):
            return dict(value)
        raise Error(f"a setting cannot be of the type {type(value).__name__}")

    def save(self, frame: pd.DataFrame) -> Path:
        table = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
        try:
            content = table.to_parquet(index=False)
        except (ValueError, TypeError, NotImplementedError) as error:
            raise Error(f"the DataFrame cannot be written as a table: {error}") from None
        path = self.folder() / f"DataFrame-{hashlib.sha256(content).hexdigest()[:12]}.parquet"
        path.write_bytes(content)
        return path.resolve()
