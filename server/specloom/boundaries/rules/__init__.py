"""The rules that hold code to any design, be it an architecture spec or an audited feature's."""
