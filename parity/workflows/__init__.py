"""The Python side of each script in r_scripts/."""
