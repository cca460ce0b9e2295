"""The plots of results and studies as PDF, SVG and PNG. Only `drawing` imports matplotlib."""
