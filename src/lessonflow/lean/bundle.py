"""Our modules' bytecode in one file. Finding and opening thirty small ones is a third of the hook's own time.

Like any file in `__pycache__`, it is checked against each source, and can be deleted or be impossible to write.
"""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    ModuleSpec = type(sys.__spec__)

_FILE = os.path.join(os.path.dirname(__file__), "__pycache__", f"hook.{sys.implementation.cache_tag}.bundle")


class Bundle:
    """Inside `with Bundle():` imports come from the bundle, and those that it lacks are added to it."""

    def __enter__(self) -> None:
        self._modules: dict[str, tuple[str, tuple[int, int], bytes]] = {}
        self._missed: list[str] = []
        try:
            with open(_FILE, "rb", buffering=0) as file:
                self._modules = marshal.loads(file.read())[_FILE]  # Under its own path, in case the install was copied.
        except (OSError, EOFError, KeyError, TypeError, ValueError):
            pass
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        if self._missed and os.access(os.path.dirname(_FILE), os.W_OK):
            try:
                self._save()
            except OSError:
                pass

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if not name.startswith("lessonflow."):
            return None
        source, version, _code = self._modules.get(name, ("", None, b""))
        if not source or version != _version_of(source):
            self._missed.append(name)
            return None
        spec = ModuleSpec(name, self, origin=source)  # type: ignore[arg-type]
        spec.has_location = True
        spec.submodule_search_locations = [os.path.dirname(source)] if source.endswith("__init__.py") else None
        return spec

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        exec(marshal.loads(self._modules[module.__name__][2]), vars(module))

    def _save(self) -> None:
        from lessonflow.lean import disk

        for name in sys.modules.keys() & self._missed:
            loader = vars(sys.modules[name])["__loader__"]
            self._modules[name] = (loader.path, _version_of(loader.path), marshal.dumps(loader.get_code(name)))
        disk.replace(_FILE, marshal.dumps({_FILE: self._modules}), mode=0o644)


def _version_of(source: str) -> tuple[int, int]:
    try:
        status = os.stat(source)
    except OSError:
        return 0, 0
    return status.st_mtime_ns, status.st_size
