"""`python -m sqlmine`."""

from sqlmine.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
