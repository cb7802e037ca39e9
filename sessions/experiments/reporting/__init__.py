"""From the folders of runs to tables, tests and figures. `api.report` does it all."""
