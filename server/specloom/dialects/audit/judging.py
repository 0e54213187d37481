"""What the rules that need judgement are asked about."""

from specloom.code.manifests import is_manifest
from specloom.dialects.arch.document import read_architecture
from specloom.dialects.audit.layout import outline_in
from specloom.model.architecture import CodeMap
from specloom.model.audit import Audit, Mode, files_of
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.import_rules import ImportRules
from specloom.model.judgement import Deliveries, Delivery, Implementation
from specloom.model.project import Project


def add_judgement_facts(bundle: Bundle, audit: Audit, project: Project) -> None:
    """Only groups that are built are judged."""
    design = outline_in(Role.DESIGN, bundle)
    specs = [spec for spec in audit.specs if spec.group in audit.built_groups]
    if design is None or audit.missing or not specs:
        return
    files, rules = files_of(specs), bundle.fact(ImportRules)
    code = rules.code if rules else CodeMap(audit.root, audit.root, {}, [])
    bundle.add_fact(Implementation(design.derive(read_architecture), code, files))
    at_root = [f"{audit.root}/{name}" for name in project.children(audit.root)] if audit.bans else []
    manifests = dict.fromkeys(filter(is_manifest, [*files, *(() if audit.mode is Mode.BROWNFIELD else at_root)]))
    done = [Delivery(spec.id, spec.path, spec.claims, files_of([spec])) for spec in specs]
    lines = dict.fromkeys(ban.entry for ban in audit.bans)
    bundle.add_fact(Deliveries(done, list(lines), list(manifests)))
