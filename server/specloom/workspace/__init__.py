"""Discovery, configuration and incremental state: the one engine behind both front ends."""
