"""Commands that give a verdict. Each module or package here has `run(workspace, request) -> GateResult`."""
