"""Built by a GitHub workflow, each page links to the repository that it came from."""

import os
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config


def link_repository(app: Sphinx, config: Config) -> None:
    server = os.environ.get("GITHUB_SERVER_URL")
    repository = os.environ.get("GITHUB_REPOSITORY")
    if server and repository:
        config.html_theme_options.update(
            repository_url=f"{server}/{repository}",
            repository_provider="github",  # a company's server may not say so
            use_repository_button=True,
        )


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", link_repository)
    return {"parallel_read_safe": True}
