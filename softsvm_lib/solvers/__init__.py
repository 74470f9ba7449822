"""One algorithm a file. Each takes a `Dual`, and yields better and better `Iterate`s."""
