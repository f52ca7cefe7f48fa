"""Run a model or a conversion over any number of files, and write the results.

`batch` cuts the input into tasks and runs them, `rendering` turns each document into its output, and
`outputs` writes that. `output_folder` adds resuming, by the record that `journal` keeps.
"""
