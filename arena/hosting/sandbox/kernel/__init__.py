"""The interfaces of Linux that confinement is built on."""
