# Generated from _async/__init__.py by `./test --generate`. Do not edit.
