"""``python -m metarec`` is the command line."""

from metarec.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
