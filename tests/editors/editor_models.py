"""Controls the extension in model_provider/, which gives VS Code language models that do as a test says."""

import json
import zipfile
from pathlib import Path
from typing import Any


class EditorModels:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.env = {"TEST_MODELS_FOLDER": str(folder)}
        self.vsix = folder / "model-provider.vsix"
        self._models, self._requests = folder / "models.json", folder / "requests.jsonl"
        with zipfile.ZipFile(self.vsix, "w") as archive:
            for path in Path(__file__).with_name("model_provider").iterdir():
                archive.write(path, f"extension/{path.name}")
        self.reset()

    def offer(self, *models: dict[str, Any]) -> None:
        """Each has a `name`, and may have a `reply`, be `blocked` or have `needsConsent`. With no reply it waits."""
        self._models.write_text(json.dumps(models))

    def reset(self) -> None:
        self.offer()
        self._requests.write_text("")

    def asked(self) -> list[str]:
        """The name of the model for each request so far."""
        return [request["model"] for request in self.requests()]

    def requests(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self._requests.read_text(encoding="utf-8").splitlines()]
