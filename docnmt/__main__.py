"""`python -m docnmt`, which is also how `torchrun` starts it."""

from app.cli import main

if __name__ == "__main__":
    main()
