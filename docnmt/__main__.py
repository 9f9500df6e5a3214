"""`python -m docnmt`, which is also how `torchrun` starts it."""

from docnmt._packages import claim

if __name__ == "__main__":
    claim("app")
    from app.cli import main

    main()
