"""Compiles the engine with mypyc when a wheel is built. AFFRAY_COMPILE=0 turns that off."""

import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

HOT_FOLDERS = ("sim", "rules", "agents")
# Every module under HOT_FOLDERS is compiled, but for those directly in one of these folders.
INTERPRETED_FOLDERS = (
    "agents/loading",  # it runs once for each scenario
    "agents/stepping",  # it is the face that users' Python calls
    "rules/*/spec",  # compiled, pydantic models stop validating without a word
    "rules/heroes3d6/perks",  # few fights have any, and there are many
    "sim/homebrew",  # users subclass it, and Python cannot subclass a compiled class
    "sim/spec",
)
STAGE = Path("build", "mypyc")
# Each is used if the compiler takes it. The second kind skip passes that gain next to nothing.
FASTER_ENGINE = ("-flto=auto", "-fno-plt", "--param=max-inline-insns-auto=80")
FASTER_BUILD = (
    "-fno-schedule-insns2 -fno-ipa-icf -fno-tree-vectorize -fno-gcse -fno-rerun-cse-after-loop",
    "-fno-tree-pta -fno-expensive-optimizations -fno-ipa-modref -fno-ipa-sra -fno-ipa-cp",
    "-flto-compression-level=0 --param=ggc-min-heapsize=500000 -pipe",
)
# Half of the C is seldom run: what sets a module up, and what Python reaches a class's members by.
# The wrapper of a plain function is not among it, since handlers are called through theirs.
COLD = re.compile(
    r"^(?=(?:char CPyDef_\w+___top_level__|(?:static )?int CPyExec\w+"
    r"|PyObject \*CPy(?:Init\w+|Py_\w+___[A-Z](?!\w*_obj___)\w+))\([^;\n]*$"
    r"|static (?:PyObject \*|int)\n\w+_[gs]et_\w+\(.*void \*closure\))",
    re.MULTILINE,
)
UNUSED_ENTRY = re.compile(r"^PyMODINIT_FUNC PyInit___init__.*", re.MULTILINE)
PARTS = 8


def say(message: str) -> None:
    """pip hides a build's output, so speak to the terminal itself where there is one."""
    try:
        with open("CONOUT$" if os.name == "nt" else "/dev/tty", "w") as terminal:
            print(f"\n{message}", file=terminal)
    except OSError:
        print(message, file=sys.stderr)


def can_build(*flags: str) -> bool:
    """Whether a file that includes Python.h can be built into an extension, with these flags."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return 0; }\n")
        probe = Extension(
            "probe", [str(source)], extra_compile_args=[*flags], extra_link_args=[*flags]
        )
        command = build_ext(Distribution({"ext_modules": [probe]}))
        command.build_lib = command.build_temp = folder
        try:
            command.ensure_finalized()
            command.run()
        except (CCompilerError, ExecError, PlatformError, OSError):
            return False
    return True


def accepted(wanted: tuple[str, ...]) -> list[str]:
    """The flags of each group that the compiler takes, which for GCC is all of them."""
    every = " ".join(wanted).split()
    if can_build(*every, "-Werror"):
        return every
    return [flag for each in wanted if can_build(*each.split(), "-Werror") for flag in each.split()]


def hot_sources() -> list[Path]:
    interpreted = {folder for pattern in INTERPRETED_FOLDERS for folder in Path().glob(pattern)}
    return [
        source
        for folder in HOT_FOLDERS
        for source in Path(folder).rglob("*.py")
        if source.parent not in interpreted and source.name != "__init__.py"
    ]


def text_of(sources: list[str]) -> str:
    return "".join(Path(source).read_text("utf-8") for source in sources)


def written(name: str, text: str) -> str:
    path = STAGE / "c" / f"{name}.c"
    path.write_text(text, "utf-8")
    return str(path)


def share_loaders(loaders: list[Extension]) -> None:
    """Give all the modules of a package one source, from which one file is built and copied."""
    for package in {each.name.rpartition(".")[0] for each in loaders}:
        own = [each for each in loaders if each.name.rpartition(".")[0] == package]
        text = text_of([str(source) for each in own for source in each.sources])
        source = written(package, UNUSED_ENTRY.sub("", text))
        for each in own:
            each.sources = [source]


def regrouped(sources: list[str], before_cold: str) -> list[str]:
    """The engine's 300 C files as a few of even size, since each reads 23,000 lines of headers."""
    modules = [source for source in sources if Path(source).name.startswith("__native_affray")]
    groups: list[list[str]] = [[] for _ in range(PARTS)]
    for source in sorted(modules, key=os.path.getsize, reverse=True):
        min(groups, key=lambda group: sum(map(os.path.getsize, group))).append(source)
    texts = [COLD.sub(before_cold, text_of(group)) for group in groups]
    parts = [written(f"part{number}", text) for number, text in enumerate(texts)]
    return [*parts, *(source for source in sources if source not in modules)]


def extensions() -> list[Extension]:
    if "bdist_wheel" not in sys.argv:
        return []
    # What an earlier build left there would end up in this wheel.
    for stale in Path("build").glob("lib*"):
        shutil.rmtree(stale)
    if os.environ.get("AFFRAY_COMPILE") == "0":
        return []
    if not can_build():
        say("Affray: no working C compiler was found, so the engine will be interpreted, and slow.")
        return []
    from mypyc.build import mypycify

    say("Affray: compiling the engine. This is done once, and takes a minute or two.")
    # mypyc takes module names from paths, so the folders are copied to where they install.
    package = STAGE / "affray"
    shutil.rmtree(STAGE, ignore_errors=True)
    for source in hot_sources():
        (package / source.parent).mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, package / source)
    hot = sorted(str(path) for path in package.rglob("*.py"))
    for subpackage in [package, *package.rglob("*")]:
        if subpackage.is_dir():
            (subpackage / "__init__.py").touch()
    options = ["--config-file=", f"--cache-dir={STAGE / 'cache'}"]
    built: list[Any] = mypycify(
        [*options, *hot],
        opt_level="2",
        debug_level="0",
        multi_file=True,
        group_name="affray._engine",
        target_dir=str(STAGE / "c"),
    )
    engine = built[0]  # the others only load it
    engine.include_dirs.append(str(STAGE / "c" / "affray"))  # where its header lands
    share_loaders(built[1:])
    is_like_gcc = "-Werror" in engine.extra_compile_args  # MSVC gets no flags, and no inline.h
    engine.sources = regrouped(engine.sources, "COLD " if is_like_gcc else "")
    if is_like_gcc:
        # A warning must not stop an install, and looking for them takes most of GCC's time.
        flags = [flag for flag in engine.extra_compile_args if flag != "-Werror"]
        flags += ["-w", "-Wno-misleading-indentation"]
        # Fused multiplies would make forecasts differ from the interpreter's.
        flags.append("-ffp-contract=off")
        flags += accepted(FASTER_ENGINE + FASTER_BUILD)
        engine.extra_link_args = flags
        flags = [*flags, "-include", str(Path("sim", "inline.h").absolute())]
        for extension in built:
            extension.extra_compile_args = flags if extension is engine else ["-O0", "-g0"]
    return built


class ParallelBuild(build_ext):
    """Compiles C files on every core, and builds once the extensions that share a source."""

    def build_extensions(self) -> None:
        if not getattr(self.compiler, "initialized", True):
            self.compiler.initialize()  # or MSVC would be looked for by every thread at once
        compile_files = self.compiler.compile

        def compile_each(sources: list[str], **options: Any) -> list[str]:
            largest_first = sorted(sources, key=os.path.getsize, reverse=True)
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                compiled = pool.map(
                    lambda source: compile_files([source], **options), largest_first
                )
                return [each for objects in compiled for each in objects]

        self.compiler.compile = compile_each
        self.parallel = os.cpu_count()
        every = self.extensions
        built = {extension.sources[0]: extension for extension in every}
        self.extensions = list(built.values())
        super().build_extensions()
        self.extensions = every
        for extension in every:
            original = built[extension.sources[0]]
            if original is not extension:
                shutil.copy(*(self.get_ext_fullpath(each.name) for each in (original, extension)))


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
