"""A table with a column of each kind. The outcome follows the date, with one label in 25 wrong."""

import numpy as np
import pandas as pd


def customers(n=240):
    random = np.random.RandomState(0)
    day = random.randint(1400, size=n)
    left = (day > 900) ^ (np.arange(n) % 25 == 0)
    return pd.DataFrame(
        {
            "id": np.arange(n) + 1001,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D"),
            "age": random.randint(18, 80, n),
            "income": random.uniform(500, 90000, n).round(2),
            "plan": random.choice(["basic", "plus", "café"], n),
            "member": random.rand(n) < 0.5,
            "outcome": np.where(left, "left", "stayed"),
        }
    )
