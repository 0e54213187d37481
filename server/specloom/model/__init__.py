"""What readers produce and rules consume. Nothing here knows a format, a disk or a protocol."""
