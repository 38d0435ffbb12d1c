"""Folders for an agent to load from: chosen ones with what Claude Code loads, and random ones.

A layout is files by path, beside `user`, the home folder. `p` is the project. In a path, MEMORY
stands for its auto memory folder; in a text, BASE for the folder that holds it all. A text of
`->PATH` makes a link, and an empty text becomes the file's own name.
"""

import json
import random
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from memlens_core.hosts.claude.discovery import slug
from open_workbench import OpenWorkbench


@dataclass
class Layout:
    files: dict
    loads: str = ""
    """The files that load, in order."""
    here: str = "p"
    git: bool = False
    worktree: bool = False
    env: dict = field(default_factory=dict)
    project: str = "p"

    def make(self, base):
        """Gives the folder where the agent starts."""
        (base / self.project).mkdir(parents=True, exist_ok=True)
        steps = [["init"]] if self.git or self.worktree else []
        if self.worktree:
            steps += [["commit", "--allow-empty", "-mx"], ["worktree", "add", base / self.here]]
        for step in steps:
            git = ["git", "-c", "user.name=x", "-c", "user.email=x@example.com", *step]
            subprocess.run(git, cwd=base / self.project, check=True, capture_output=True)
        (base / self.here).mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            file = self.path(base, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else json.dumps(content)
            if text.startswith("->"):
                file.symlink_to(base / text[2:])
            else:
                file.write_bytes((text.replace("BASE", base.as_posix()) or name).encode())
        return base / self.here

    def path(self, base, name):
        memory = f"user/.claude/projects/{slug(base / self.project)}/memory/"
        return base / name.replace("MEMORY/", memory)


def loaded_by_memlens(folder, host=None):
    """The lines that have any text, by the real path of their file."""
    if host:
        (folder / "memlens.toml").write_text(f'host = "{host}"\n')
    bench = OpenWorkbench(folder)
    bench.files.sync()
    return {
        Path(bench.index.workspace.resolve(file.path)): filled(line.text for line in file.lines)
        for file in bench.agent.always_loaded()
    }


def filled(lines):
    """Less quote marks, which Claude Code adds to some files."""
    return [text for line in lines if (text := line.strip("> \t\r"))]


def _empty(names):
    return dict.fromkeys(names.split(), "")


def _scoped(paths):
    return f"---\npaths: {paths}\n---\nScoped."


_APPROVED = {"projects": {"BASE/p": {"hasClaudeMdExternalIncludesApproved": True}}}
_OFF = {"autoMemoryEnabled": False}
_OPTIONS = {"options": {"instructionFiles": "claude-md-and-agents-md"}}
_BOTH = {"pluginConfigs": {"agents-md@builtin": _OPTIONS}}
_OUTSIDE = {"p/CLAUDE.md": "@../far.md", "p/.claude/rules/l": "->o"} | _empty("far.md o/rule.md")
IMPORTING = [
    *("**@{}**", "see @{}.", "see @{}, and", "(see @{}).", "[@{}](url)", "@{}#top", "> @{}"),
    *("# @{}", "| h |\n|---|\n| @{} |", "`code`@{}", "text\n    @{}", "請看 @./{}"),
    *("<!-- note --> @{}", "- `run @{} now`", "- item <!-- @{} -->", "- item\n\n    @{}"),
]
NOT_IMPORTING = [
    *(
        "@{}。然後",
        "(@{})",
        "me@{}",
        "~~@{}~~",
        "請看@{}",
        "[text](@{})",
        "`run @{} now`",
        "    @{}",
        "\\@{}",
    ),
    *("<div>\n@{}\n</div>", "text <!-- @{} --> text", '"@{}"', "```\n@{}\n```", "<!--\n@{}\n-->"),
]
_COMMENTS = [
    *("<!-- gone -->", "<!-- gone\n\ntoo -->", "<!-- gone --> stays", "text <!-- stays -->"),
    *(
        "- item\n  <!-- stays -->",
        "- item\n<!-- gone -->",
        "> <!-- stays -->",
        "```\n<!-- a -->\n```",
    ),
]


def _imports(forms):
    text = "\n\nText.\n\n".join(form.format(f"{n}.md") for n, form in enumerate(forms))
    return {"p/CLAUDE.md": text} | {f"p/{n}.md": "" for n in range(len(forms))}


KNOWN = {
    "a project with AGENTS.md and notes too": Layout(
        _empty("p/CLAUDE.md p/AGENTS.md p/memory/a.md"), "p/CLAUDE.md"
    ),
    "AGENTS.md stands in": Layout(
        _empty("user/.claude/CLAUDE.md AGENTS.md p/.claude/rules/r.md p/.claude/AGENTS.md p/i.md")
        | {"p/AGENTS.md": "@i.md", "p/CLAUDE.md": "<!-- nothing -->"},
        "user/.claude/CLAUDE.md AGENTS.md p/.claude/rules/r.md p/AGENTS.md p/i.md"
        " p/.claude/AGENTS.md",
    ),
    "AGENTS.md too, by the user's setting": Layout(
        _empty("p/CLAUDE.md p/AGENTS.md") | {"user/.claude/settings.json": _BOTH},
        "p/CLAUDE.md p/AGENTS.md",
    ),
    "but not by the project's": Layout(
        _empty("p/CLAUDE.md p/AGENTS.md") | {"p/.claude/settings.json": _BOTH}, "p/CLAUDE.md"
    ),
    "a named project folder": Layout(
        _empty("p/CLAUDE.md config/projects/shop/memory/MEMORY.md"),
        "p/CLAUDE.md config/projects/shop/memory/MEMORY.md",
        env={"CLAUDE_CONFIG_DIR": "BASE/config", "CLAUDE_CODE_PROJECT_DIR_NAME": "shop"},
    ),
    "other agents' files": Layout(
        _empty("p/CLAUDE.md p/GEMINI.md p/.cursorrules p/.claude/agent-memory/a/MEMORY.md"),
        "p/CLAUDE.md",
    ),
    "not below a CLAUDE.md": Layout(
        _empty("CLAUDE.local.md p/AGENTS.md p/.claude/rules/r.md"),
        "CLAUDE.local.md p/.claude/rules/r.md",
    ),
    "a subfolder": Layout(
        _empty("p/.claude/CLAUDE.md p/.claude/rules/r.md p/d.md p/s/e.md MEMORY/MEMORY.md")
        | {"p/CLAUDE.md": "@d.md @s/e.md", "p/.claude/settings.json": _OFF},
        "p/CLAUDE.md p/s/e.md p/.claude/CLAUDE.md p/.claude/rules/r.md MEMORY/MEMORY.md",
        here="p/s",
        git=True,
    ),
    "four hops, from where a file is first met": Layout(
        {"p/CLAUDE.md": "@1.md @4.md", "p/5.md": ""}
        | {f"p/{n}.md": f"@{n + 1}.md" for n in (1, 2, 3, 4)},
        "p/CLAUDE.md p/1.md p/2.md p/3.md p/4.md",
    ),
    "what imports": Layout(
        _imports(IMPORTING),
        " ".join(["p/CLAUDE.md", *(f"p/{n}.md" for n in range(len(IMPORTING)))]),
    ),
    "what does not": Layout(_imports(NOT_IMPORTING), "p/CLAUDE.md"),
    "names": Layout(
        {"p/CLAUDE.md": "@筆記.md @./日記.md @a.mdx @a.png @a.py @NOTES"}
        | _empty("p/筆記.md p/日記.md p/a.mdx p/a.png p/a.py p/NOTES"),
        "p/CLAUDE.md p/日記.md p/a.py p/NOTES",
    ),
    "outside, unapproved": Layout(_OUTSIDE, "p/CLAUDE.md"),
    "outside, approved": Layout(
        _OUTSIDE | {"user/.claude.json": _APPROVED}, "p/CLAUDE.md far.md o/rule.md"
    ),
    "a linked folder of rules": Layout(
        {"p/.claude/rules/l": "->p/team", "p/team/r.md": ""}, "p/team/r.md"
    ),
    "exclusions": Layout(
        _empty("user/.claude/CLAUDE.md p/i.md p/CLAUDE.local.md p/.claude/rules/a.md")
        | {
            "p/CLAUDE.md": "@i.md",
            "p/.claude/settings.json": {"claudeMdExcludes": ["**/i.md", "CLAUDE.local.md"]},
            "user/.claude/settings.json": {"claudeMdExcludes": ["BASE/user/**", "**/{a,b}.md"]},
        },
        "p/CLAUDE.md p/CLAUDE.local.md",
    ),
    "memory off by the project": Layout(
        _empty("p/CLAUDE.md MEMORY/MEMORY.md") | {"p/.claude/settings.json": _OFF}, "p/CLAUDE.md"
    ),
    "memory off by the environment": Layout(
        _empty("p/CLAUDE.md MEMORY/MEMORY.md"),
        "p/CLAUDE.md",
        env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "true"},
    ),
    "memory on by the environment": Layout(
        {"MEMORY/MEMORY.md": "", "p/.claude/settings.json": _OFF},
        "MEMORY/MEMORY.md",
        env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0"},
    ),
    "memory moved to an empty place": Layout(
        _empty("p/CLAUDE.md MEMORY/MEMORY.md")
        | {"user/.claude/settings.json": {"autoMemoryDirectory": "~/new"}},
        "p/CLAUDE.md",
    ),
    "rules for every path": Layout(
        {
            "user/.claude/rules/all.md": _scoped("['**']"),
            ".claude/rules/none.md": _scoped("[]"),
            "p/.claude/rules/bare.md": _scoped("**/*.ts"),
            "p/.claude/rules/some.md": _scoped("['**', src]") + " @../../i.md",
            "p/i.md": "",
        },
        "user/.claude/rules/all.md .claude/rules/none.md p/i.md",
    ),
    "comments": Layout({"p/CLAUDE.md": "\n\nText.\n\n".join(_COMMENTS)}, "p/CLAUDE.md"),
    "a worktree within": Layout(
        _empty("p/CLAUDE.md p/.claude/rules/r.md p/CLAUDE.local.md MEMORY/MEMORY.md")
        | _empty("p/.claude/worktrees/w/CLAUDE.md"),
        "p/CLAUDE.local.md p/.claude/worktrees/w/CLAUDE.md MEMORY/MEMORY.md",
        here="p/.claude/worktrees/w",
        worktree=True,
    ),
    "a long path": Layout(
        _empty("MEMORY/MEMORY.md"),
        "MEMORY/MEMORY.md",
        here=f"{'long/' * 40}專案😀",
        project=f"{'long/' * 40}專案😀",
    ),
}


def for_claude_code(seed):
    """A folder has one rule at most, since Claude Code takes rules in the order of the disk."""
    draw = random.Random(seed)
    top = draw.choice(["p", "user/p"])
    here = draw.choice([top, top, f"{top}/s", f"{top}/.claude/worktrees/w"])
    files = {}

    def text(name, depth):
        blocks = [f"Line of {name}."]
        for _ in range(draw.randrange(4)):
            if depth > 4 or draw.random() < 0.4:
                blocks.append(draw.choice(_COMMENTS))
                continue
            target = f"i{draw.getrandbits(32)}.md"
            folder = draw.choice([here, here, top, "far"])
            files[f"{folder}/{target}"] = text(target, depth + 2)
            form = draw.choice(IMPORTING + NOT_IMPORTING).replace("./", "")
            blocks.append(form.format(f"BASE/{folder}/{target}"))
        front = draw.choice(["", "", "---\nname: x\n---\n", _scoped("[src]"), _scoped("'**'")])
        return (front + "\n\n".join(blocks) + "\n").replace("\n", draw.choice(["\n", "\n", "\r\n"]))

    names = ["AGENTS.md", ".claude/AGENTS.md", ".claude/rules/r.md"]
    if draw.random() < 0.7:
        names += ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]
    for folder in dict.fromkeys([".", "user", top, here]):
        for name in (name for name in names if draw.random() < 0.35):
            files[f"{folder}/{name}"] = text(name, 0)
    if draw.random() < 0.4:
        files["user/.claude.json"] = json.dumps(_APPROVED).replace("/p", f"/{top}")
    for name in (
        "user/.claude/settings",
        f"{here}/.claude/settings",
        f"{top}/.claude/settings.local",
    ):
        files[f"{name}.json"] = draw.choice(
            [{}, {}, {}, _OFF, {"autoMemoryEnabled": True}]
            + [{"claudeMdExcludes": [glob]} for glob in ("**/CLAUDE.md", "**/rules/**", "**/i1*")]
        )
    width = draw.choice([5, 60, 130, 400])
    entries = [
        draw.choice(
            [f"- {n} {draw.choice('a記😀') * draw.randrange(width)}"] * 20 + ["", *_COMMENTS]
        )
        for n in range(draw.choice([3, 190, 260]))
    ]
    index = draw.choice(["", "---\nname: x\n---\n\n"]) + "\n".join(["# Memory", *entries])
    files["MEMORY/MEMORY.md"] = index.replace("\n", draw.choice(["\n", "\n", "\r\n"]))
    worktree = "worktrees" in here
    return Layout(files, here=here, git=draw.random() < 0.7, worktree=worktree, project=top)


def for_codex(seed, config):
    """Each line is `(FILE NUMBER 記…)`."""
    draw = random.Random(seed)
    names = [f"user/.codex/{folder}/memory_summary.md" for folder in ("memories", "memories_v2")]
    names += [
        f"{folder}/{name}"
        for folder in ("user/.codex", ".", "p", "p/s")
        for name in ("AGENTS.override.md", "AGENTS.md", "TEAM.md")
    ]
    files = {}
    for name in (name for name in names if draw.random() < 0.55):
        lines = range(draw.choice([0, 3, 150, 400]))
        files[name] = "".join(f"({name} {n} {'記' * draw.randrange(40)})\n" for n in lines) + "\n"
    options = [
        "project_doc_max_bytes = 9000",
        'project_doc_fallback_filenames = ["TEAM.md"]',
        "features.memories = true",
        'memories.version = "v2"',
        f'projects."BASE/p".trust_level = "{draw.choice(["trusted", "untrusted"])}"',
    ]
    files["user/.codex/config.toml"] = config + "\n".join(o for o in options if draw.random() < 0.5)
    files["p/.codex/config.toml"] = draw.choice(
        ["\n", "project_doc_max_bytes = 20000", "features.undo = false"]
    )
    return Layout(files, here=draw.choice(["p", "p/s"]), git=draw.random() < 0.7)
