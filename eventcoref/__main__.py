"""`python -m eventcoref` is the `eventcoref` command."""

from eventcoref.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
