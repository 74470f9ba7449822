"""Public data sets from the folder that SOFTSVM_DATA names: `.npz` with X and y, or `.svm.gz`."""

import os
from pathlib import Path
from typing import Any

import numpy as np


def files() -> dict[str, Path]:
    """Each data set's file, by name. Empty when the variable is not set."""
    if not (folder := os.environ.get("SOFTSVM_DATA")):
        return {}
    paths = sorted([*Path(folder).glob("*.npz"), *Path(folder).glob("*.svm.gz")])
    if not paths:
        raise FileNotFoundError(f"SOFTSVM_DATA is {folder}, which holds no .npz or .svm.gz file")
    return {path.name.split(".")[0]: path for path in paths}


def load(name: str) -> tuple[Any, Any]:
    path = files()[name]
    if path.suffix == ".npz":
        with np.load(path) as arrays:
            return arrays["X"], arrays["y"]
    from sklearn.datasets import load_svmlight_file

    return load_svmlight_file(path)


def standardised(X: Any) -> Any:
    """Columns of unit variance, and of mean zero unless that would fill a sparse matrix."""
    from sklearn.preprocessing import StandardScaler

    return StandardScaler(with_mean=isinstance(X, np.ndarray)).fit_transform(X.astype(float))
