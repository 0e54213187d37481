import pytest

MANAGER, SCRIPT, FOLDER = "wrong-package-manager", "undefined-script", "wrong-folder"
QUICKSTART, TASKS = "specs/001-lending/quickstart.md", "specs/001-lending/tasks.md"


def feature(project, commands, tasks="- [ ] T001 Lend a tool"):
    project.put("specs/001-lending/spec.md", "# Lending\n\n- **FR-001**: It MUST lend tools\n")
    project.put(TASKS, f"# Tasks\n\n{tasks}\n")
    project.put(QUICKSTART, f"# Quickstart\n\n```bash\n{commands}\n```\n")
    project.put("shop/web/package.json", '{\n"name": "shop-web",\n"scripts": {"typecheck": "x", "dev": "x"}\n}')


def test_installs_with_another_manager_are_one_finding_with_one_fix(project):
    feature(project, "npm ci\nnpm run dev", "- [ ] T001 Run `npm install -D gears`")
    project.put("pnpm-lock.yaml", "")
    (finding,) = project.findings(MANAGER)
    assert finding.message == "This command uses npm, but pnpm-lock.yaml shows that the project uses pnpm"
    project.fix(MANAGER, "Use pnpm")
    assert "`pnpm add -D gears`" in project.read(TASKS)
    assert "\npnpm install\nnpm run dev" in project.read(QUICKSTART)


@pytest.mark.parametrize(
    ("name", "text", "command", "fixed"),
    [
        ("package.json", '{"packageManager": "yarn@4.1.0"}', "pnpm add gears", "yarn add gears"),
        ("shop/web/package-lock.json", "{}", "cd shop/web && pnpm dev", "npm run dev"),
        ("uv.lock", "", "poetry install", "uv sync"),
    ],
)
def test_what_shows_the_manager(project, name, text, command, fixed):
    feature(project, command)
    project.put(name, text)
    project.fix(MANAGER)
    assert fixed in project.read(QUICKSTART)


@pytest.mark.parametrize(
    ("commands", "task"),
    [
        ("npm install -g pnpm", "Lend"),
        ("npm run dev", "Lend"),
        ("npm install --location=global pnpm", "Lend"),
        ("", "Remove `npm ci` from the workflow"),
        ("", "Note that `npm install` will fail"),
        ("npm install  # or pnpm install", "Lend"),
        ("npm install\npnpm install", "Lend"),
        ("npm install shop-web", "Lend"),
        ("cd kiosk && npm install", "Lend"),
        ("npm create gears kiosk\n```\n\n```\nnpm install", "Lend"),
        ("npm install", "Switch the project to npm"),
    ],
)
def test_what_is_no_wrong_manager(project, commands, task):
    feature(project, commands, f"- [ ] T001 {task}")
    project.put("pnpm-lock.yaml", "")
    assert not project.findings(MANAGER)


def test_a_project_with_both_lock_files_uses_both(project):
    feature(project, "npm install")
    project.put("pnpm-lock.yaml", "")
    project.put("docs/package-lock.json", "{}")
    assert not project.findings(MANAGER)


def test_a_script_that_nothing_defines(project):
    feature(project, "npm run type-check -- --watch", "- [ ] T001 Run `npm run type-check`")
    (finding,) = project.findings(SCRIPT)
    assert finding.message == "No package.json has the script type-check, and no task adds it"
    assert finding.related[0].span[:2] == (project.path("shop/web/package.json"), 2)
    project.fix(SCRIPT, "Change to typecheck")


@pytest.mark.parametrize(
    ("commands", "tasks"),
    [
        ("npm run seed", "- [ ] T001 Add a `seed` entry"),
        ("npm run seed", "- [ ] T001 Add `npm run seed`"),
        ("npm run seed", "- [ ] T001 Put the new scripts in package.json"),
        ("npm run seed", "- [ ] T001 Initialize the kiosk app"),
        ("npm run seed  # if configured", "- [ ] T001 Lend"),
        ("npm run seed --if-present", "- [ ] T001 Lend"),
        ("npm run <name>\nyarn gears\nnpm run", "- [ ] T001 Lend"),
        ("git clone example.org/gears\nnpm run seed", "- [ ] T001 Lend"),
        ("", "- [x] T001 Run `npm run seed`\n- [ ] T002 Lend"),
    ],
)
def test_what_is_no_undefined_script(project, commands, tasks):
    feature(project, commands, tasks)
    assert not project.findings(SCRIPT)


@pytest.mark.parametrize(
    ("makefile", "is_reported"),
    [
        ("-include .env\nseed := 1\nbuild test: gears\n\techo seed: done\n%.o: %.c\n", True),
        ("build seed:\n", False),
        ("include tools.mk\nbuild:\n", False),
        ("se%:\n", False),
        ("", False),
    ],
)
def test_a_make_target(project, makefile, is_reported):
    feature(project, "make seed SIZE=3\nmake sure that it runs\nmake -C elsewhere gears")
    project.put("Makefile", makefile)
    assert len(project.findings(SCRIPT)) == is_reported


def test_folders_that_lack_one_parent_are_one_finding(project):
    feature(project, "cd web && npm run dev\ncd ./api/")
    project.put("shop/api/main.py", "")
    project.put("shop/templates/web/index.html", "")
    (finding,) = project.findings(FOLDER)
    assert finding.message == "There is no folder web at the top of the project, which has shop/web"
    project.fix(FOLDER, "Change to shop/web")
    assert "cd shop/web && npm run dev\ncd shop/api\n" in project.read(QUICKSTART)


@pytest.mark.parametrize(
    ("commands", "task"),
    [
        ("cd shop\n```\n\n```\ncd web", "Lend"),
        ("cd docs\ncd web", "Lend"),
        ("# From the shop/ directory\ncd web", "Lend"),
        ("git clone example.org/web\ncd web", "Lend"),
        ("cd $SHOP\ncd web", "Lend"),
        ("cd kiosk\ncd\ncd ../../..", "Lend"),
        ("cd web", "Create `web/` for the new site"),
    ],
)
def test_what_is_no_wrong_folder(project, commands, task):
    feature(project, commands, f"- [ ] T001 {task}")
    project.put("docs/index.md", "")
    assert not project.findings(FOLDER)


def test_a_manager_whose_lock_file_is_ignored_is_allowed(project):
    feature(project, "npm install")
    project.put("pnpm-lock.yaml", "")
    project.put(".gitignore", "package-lock.json\n")
    assert not project.findings(MANAGER)


def test_a_redirection_is_no_package_and_what_a_fix_leaves_is_still_shown(project):
    feature(project, "npm install 2>&1 | tee log\nnpm install --legacy-peer-deps gears")
    project.put("pnpm-lock.yaml", "")
    project.apply(project.fixes(MANAGER)[0])
    assert "pnpm install 2>&1" in project.read(QUICKSTART)
    assert project.findings(MANAGER)


def test_a_file_named_app_brings_no_scripts(project):
    feature(project, "npm run seed", "- [ ] T001 Create the logger in src/app.ts")
    assert project.findings(SCRIPT)
